#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"

/* Compiles the .cu or .ptx file at @path, or @part in its place, as wf_compiler_compile() does.
 * Returns its kernels, with their spills and launch attributes; there may be none. */
WfLaunchList *wf_source_file_read (const char *path, const WfPtxPart *part,
                                   const WfReadOptions *options, GError **error);

/* The same, but it compiles little more than the kernels that @patterns match, which takes a large
 * module seconds instead of minutes. NULL matches all. @out_ptx is the whole module. */
WfLaunchList *wf_source_file_read_some (const char *path, const char *const *patterns,
                                        const WfReadOptions *options, char **out_ptx,
                                        GError **error);
