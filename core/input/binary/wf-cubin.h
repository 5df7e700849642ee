#pragma once

#include "base/wf-file.h"
#include "model/wf-use.h"

#include <gelf.h>

/* What a cubin says about one of its kernels. A figure that it lacks is WF_UNKNOWN. */
typedef struct
{
  char *name;
  gint64 registers, barriers, stack, spill_instructions;
  gint64 shared_bytes; /* With the reserved part, where the cubin counts it. */
  gint64 max_threads, cluster;
  WfShape required_shape;
} WfCubinKernel;

typedef struct
{
  WfCode code;
  gboolean is_unlinked; /* Compiled with -rdc, and not yet through the device linker. */
  GArray *kernels;
  gsize name_bytes; /* Of all of them. */
} WfCubin;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Elf, elf_end)

/* libelf's view of @file, which must outlive it; NULL if it cannot read that. */
Elf *wf_elf_new (const WfFile *file);

/* May run on any thread. The result does not refer to @bytes. */
WfCubin *wf_cubin_new (const char *bytes, gsize length, GError **error);
void wf_cubin_free (WfCubin *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfCubin, wf_cubin_free)
