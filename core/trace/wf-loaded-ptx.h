#pragma once

#include "input/binary/wf-cubin.h"

/* A cubin that the driver loaded, as a file of the spool. */
typedef struct
{
  char *path;
  WfCubin *cubin;
} WfLoadedCubin;

/* One kernel of such a cubin. */
typedef struct
{
  const WfLoadedCubin *owner;
  guint index;
} WfLoadedKernel;

static inline WfBuild *
wf_loaded_kernel_get (const WfLoadedKernel *self)
{
  return &g_array_index (self->owner->cubin->kernels, WfBuild, self->index);
}

/* Examines the PTX of kernels, and stores the resulting WfFacts in them. The PTX is inside their
 * cubins or in the files at @source_paths. Each item of @namesakes is a GArray of all the
 * WfLoadedKernels of one name. */
void wf_loaded_ptx_read (const GPtrArray *namesakes, const GPtrArray *source_paths);

/* PTX that @kernel may have been assembled from, without the bodies of other kernels; or NULL. */
char *wf_loaded_ptx_dup (const WfLoadedKernel *kernel, const GPtrArray *source_paths);
