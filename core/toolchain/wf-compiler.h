#pragma once

#include "input/wf-input.h"

/* Compiling with the user's nvcc or ptxas, in a temporary folder. Any thread may call these,
 * several at once, and the options' progress cancels them. A missing compiler is
 * WF_ERROR_UNAVAILABLE; a failed compilation is WF_ERROR_INPUT, with the compiler's text. The
 * errors do not name @path.
 *
 * The code is for the options' target, unless their flags name an architecture. With neither, a
 * .ptx file is for its own target and a .cu file for nvcc's default. */

/* Whether @path ends in .cu or .ptx. */
gboolean wf_compiler_is_source (const char *path);

/* The kernels of the source file at @path, with their spills and launch attributes. */
WfKernelList *wf_compiler_compile (const char *path, const WfReadOptions *options, GError **error);

/* The PTX of the source file at @path. */
char *wf_compiler_dup_ptx (const char *path, const WfReadOptions *options, GError **error);

/* The kernels of @ptx, a changed copy of what wf_compiler_dup_ptx() gave for @path. That file is
 * not read: its name says whether the flags are nvcc's or those of ptxas. */
WfKernelList *wf_compiler_assemble (const char *path, const char *ptx, const WfReadOptions *options,
                                    GError **error);
