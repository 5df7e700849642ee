#pragma once

#include "input/wf-read-options.h"
#include "model/wf-use-list.h"

/* Compiles the .cu or .ptx file at @path, or @changed_ptx in its place, as wf_compiler_compile()
 * does. Returns its kernels, with their spills and launch attributes; there may be none. */
WfUseList *wf_source_file_read (const char *path, const char *changed_ptx,
                                const WfReadOptions *options, GError **error);
