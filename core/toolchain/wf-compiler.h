#pragma once

#include "base/wf-progress.h"
#include "hardware/wf-arch.h"
#include "kernel/wf-register-cap.h"
#include "kernel/wf-translation-unit.h"
#include "toolchain/wf-scratch.h"

/* One run of the user's nvcc or ptxas, in a temporary folder. Only `file` is required. */
typedef struct
{
  const char *file; /* A .cu or .ptx file. The flags are nvcc's, except for .ptx. */
  const char *const *flags;
  /* It counts unless the flags name an architecture. With neither, PTX is for its own target and a
   * .cu file for nvcc's default. */
  WfCode target;

  const char *ptx;            /* To compile in the place of the file, which need not exist. */
  const char *const *entries; /* The kernels of `ptx` that are needed; NULL for all. */
  const WfRegisterCap *caps;  /* One to put on each of the entries. */

  const char *program; /* The nvcc to run, if not the one on PATH. */
  /* Where it starts, if not in the temporary folder. nvcc puts that folder on the search path for
   * libraries, so it must not be a stranger's. */
  const char *folder;
} WfCompileCommand;

typedef struct
{
  GBytes *code;   /* A cubin or a fat binary. */
  char *log;      /* What the compiler printed, with the figures of ptxas -v. */
  char *ptx;      /* The text of a .ptx file; else NULL. */
  GStrv included; /* The absolute paths of the headers that it read; may be NULL. */
  gboolean is_for_default_arch;
} WfCompiled;

/* Whether @path ends in .cu or .ptx. */
gboolean wf_compiler_is_source (const char *path);

/* Whether @path ends in .ptx, and there is nothing to assemble it with. */
gboolean wf_compiler_lacks_ptxas_for (const char *path);

/* The command that compiles @unit, from which it borrows. */
WfCompileCommand wf_compile_command_for (const WfTranslationUnit *unit);

/* Fills in @out. Any thread may call it, several at once. A missing compiler is
 * WF_ERROR_UNAVAILABLE, and a failed compilation is WF_ERROR_INPUT, with the compiler's text. No
 * error names the file. */
gboolean wf_compile (const WfCompileCommand *command, WfProgress *progress, WfCompiled *out,
                     GError **error);

/* The same, but it stops at the file's PTX, which it puts in `ptx`. */
gboolean wf_compile_to_ptx (const WfCompileCommand *command, WfProgress *progress, WfCompiled *out,
                            GError **error);

/* The same as wf_compile() for a .cu file, but nvcc also splits off the host code, and leaves its
 * intermediate files in @scratch. Only this sets `included`. */
gboolean wf_compile_with_host (const WfCompileCommand *command, const WfScratch *scratch,
                               WfProgress *progress, WfCompiled *out, GError **error);

/* The path of nvcc's intermediate file in @scratch whose name ends in @suffix, or NULL. */
char *wf_compiler_find_intermediate (const WfScratch *scratch, const char *suffix);

/* Runs the command's nvcc with @phase, the command's flags, and its file. Returns what it wrote. */
char *wf_compiler_dup_text (const WfCompileCommand *command, const char *const *phase,
                            const WfScratch *scratch, WfProgress *progress, GError **error);

/* The first line of a compiler's @message that reports an error, or else its last line. */
char *wf_compiler_dup_first_error (const char *message);

void wf_compiled_clear (WfCompiled *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfCompiled, wf_compiled_clear)
