#pragma once

#include "base/wf-progress.h"
#include "hardware/wf-arch.h"

/* How to compile with the user's nvcc or ptxas, in a temporary folder. Every member may be NULL.
 * The code is for the target, unless the flags name an architecture. With neither, a .ptx file is
 * for its own target and a .cu file for nvcc's default.
 *
 * Any thread may call these functions, several at once. A missing compiler is WF_ERROR_UNAVAILABLE,
 * and a failed compilation is WF_ERROR_INPUT, with the compiler's text. No error names @path. */
typedef struct
{
  const WfArch *target;
  const char *target_code; /* The target as typed, where a suffix matters: "sm_90a". */
  const char *const *flags;
  WfProgress *progress;
} WfCompiler;

typedef struct
{
  GBytes *code;   /* A cubin or a fat binary. */
  char *log;      /* What the compiler printed, with the figures of ptxas -v. */
  char *ptx;      /* The text of a .ptx file; else NULL. */
  GStrv included; /* The headers that it read; may be NULL. */
  gboolean is_for_default_arch;
} WfCompiled;

/* PTX to compile in the place of a source file: its own, or an edited copy. */
typedef struct
{
  const char *text;
  /* The kernels that are needed, so that the compiler may skip the rest; NULL for all. */
  const char *const *entries;
} WfPtxPart;

/* Whether @path ends in .cu or .ptx. */
gboolean wf_compiler_is_source (const char *path);

/* Whether @path ends in .ptx, and there is nothing to assemble it with. */
gboolean wf_compiler_lacks_ptxas_for (const char *path);

/* Whether all @flags are known to affect only the generated code. Other flags, such as -ccbin, can
 * make nvcc run any program. */
gboolean wf_compiler_flags_are_plain (const char *const *flags);

/* The PTX of the source file at @path. @out_included, which may be NULL, is as in WfCompiled. */
char *wf_compiler_dup_ptx (const WfCompiler *self, const char *path, GStrv *out_included,
                           GError **error);

/* Compiles the source file at @path into the zeroed @out. If @part is given, its PTX is compiled
 * instead, and the suffix of @path only decides whether the flags are for nvcc or ptxas. */
gboolean wf_compiler_compile (const WfCompiler *self, const char *path, const WfPtxPart *part,
                              WfCompiled *out, GError **error);

void wf_compiled_clear (WfCompiled *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfCompiled, wf_compiled_clear)
