#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"
#include "toolchain/wf-compiler.h"

/* The command that compiles the .cu or .ptx file at @path as the @options ask. */
WfCompileCommand wf_source_file_get_command (const char *path, const WfReadOptions *options);

/* The kernels that the file at @path was @compiled to, with their spills and launch attributes;
 * there may be none. */
WfLaunchList *wf_source_file_read_compiled (const char *path, const WfCompiled *compiled,
                                            const WfReadOptions *options, GError **error);

/* Does both. */
WfLaunchList *wf_source_file_read (const char *path, const WfReadOptions *options, GError **error);

/* The same, but it compiles little more than the kernels that @patterns match, which takes a large
 * module seconds instead of minutes. NULL matches all. @out_ptx is the whole module. */
WfLaunchList *wf_source_file_read_some (const char *path, const char *const *patterns,
                                        const WfReadOptions *options, char **out_ptx,
                                        GError **error);
