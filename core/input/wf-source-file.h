#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"
#include "toolchain/wf-compiler.h"

#define WF_NO_KERNEL_IN_SOURCE                                                                     \
  "no kernel found: it compiles to no __global__ function. A template has to be instantiated."

/* The .cu or .ptx file at @path, compiled as the @options ask. */
WfTranslationUnit *wf_source_file_new_unit (const char *path, const WfReadOptions *options,
                                            GError **error);

/* The kernels that the file @label was @compiled to, with their spills and launch attributes; there
 * may be none. */
WfLaunchList *wf_source_file_read_compiled (const char *label, const WfCompiled *compiled,
                                            const WfReadOptions *options, GError **error);

/* Assembles and reads a .ptx file. With @out_ptx, which gets the whole module, it assembles little
 * more than the kernels that @patterns match, which takes a large module seconds instead of
 * minutes. NULL matches all. */
WfLaunchList *wf_source_file_read_ptx (const char *path, const char *const *patterns,
                                       const WfReadOptions *options, char **out_ptx,
                                       GError **error);
