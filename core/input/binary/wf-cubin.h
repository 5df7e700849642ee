#pragma once

#include "input/binary/wf-elf.h"
#include "kernel/wf-launch.h"

typedef struct
{
  WfCode code;
  gboolean is_unlinked; /* Compiled with -rdc, and not yet through the device linker. */
  /* Of WfBuild, without an architecture. Static shared memory may still include the reserved bytes;
   * see wf-reserved.h. */
  GArray *kernels;
  gboolean *is_wanted; /* For each kernel, whether its PTX is to be analysed; or NULL. */
  gsize name_bytes;    /* The total size of the kernels' names and spill sites. */

  int source_cc;   /* The target of the PTX that it was assembled from; 0 if it does not say. */
  gsize ptx_bytes; /* The size of that PTX, which is embedded if the cubin has line information. */
} WfCubin;

/* May run on any thread. The result does not refer to @bytes. */
WfCubin *wf_cubin_new (const char *bytes, gsize length, GError **error);
void wf_cubin_free (WfCubin *self);

/* Whether this cubin, built for @code, was assembled from PTX for @target. Source code can test
 * __CUDA_ARCH__, so PTX for any other target proves nothing about the cubin. */
gboolean wf_cubin_is_made_from (const WfCubin *self, WfCode code, WfCode target);

/* The PTX that the cubin in @bytes holds. */
GString *wf_cubin_dup_ptx (const char *bytes, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfCubin, wf_cubin_free)
