#pragma once

#include "base/wf-progress.h"
#include "hardware/wf-arch.h"
#include "kernel/wf-register-cap.h"

/* One run of the user's nvcc or ptxas, in a temporary folder. Only `file` is required. */
typedef struct
{
  const char *file; /* A .cu or .ptx file. Its suffix decides whose the flags are. */
  const char *const *flags;
  /* It counts unless the flags name an architecture. With neither, PTX is for its own target and a
   * .cu file for nvcc's default. */
  WfCode target;

  const char *ptx;            /* To compile in the place of the file, which need not exist. */
  const char *const *entries; /* The kernels of `ptx` that are needed; NULL for all. */
  const WfRegisterCap *caps;  /* One to put on each of the entries. */
} WfCompileCommand;

typedef struct
{
  GBytes *code;   /* A cubin or a fat binary. */
  char *log;      /* What the compiler printed, with the figures of ptxas -v. */
  char *ptx;      /* The text of a .ptx file; else NULL. */
  GStrv included; /* The headers that it read; may be NULL. */
  gboolean is_for_default_arch;
} WfCompiled;

/* Whether @path ends in .cu or .ptx. */
gboolean wf_compiler_is_source (const char *path);

/* Whether @path ends in .ptx, and there is nothing to assemble it with. */
gboolean wf_compiler_lacks_ptxas_for (const char *path);

/* Whether all @flags are known to affect only the generated code. Other flags, such as -ccbin, can
 * make nvcc run any program. */
gboolean wf_compiler_flags_are_plain (const char *const *flags);

/* Fills in @out. Any thread may call it, several at once. A missing compiler is
 * WF_ERROR_UNAVAILABLE, and a failed compilation is WF_ERROR_INPUT, with the compiler's text. No
 * error names the file. */
gboolean wf_compile (const WfCompileCommand *command, WfProgress *progress, WfCompiled *out,
                     GError **error);

/* The same, but it stops at the file's PTX, which it puts in `ptx`. */
gboolean wf_compile_to_ptx (const WfCompileCommand *command, WfProgress *progress, WfCompiled *out,
                            GError **error);

void wf_compiled_clear (WfCompiled *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfCompiled, wf_compiled_clear)
