#pragma once

#include "model/wf-curve.h"

/* What the inputs say about one kernel. Start from wf_kernel_init(): a number that nobody stated
 * is WF_UNKNOWN, a string NULL and a shape zero. The strings belong to the kernel's WfKernelList,
 * so a plain copy serves as a what-if for as long as that list lives. */
typedef struct
{
  const char *name, *demangled;
  const char *arch, *gpu;

  gint64 threads, registers, barriers;
  gint64 static_smem, dynamic_smem, smem_per_thread;
  gint64 carveout_percent, carveout_bytes;
  gint64 cache; /* A WfCache. */
  gint64 cluster, max_threads, required_threads, total_threads;
  gint64 stack, spill_stores, spill_loads;
  WfShape block_shape, required_shape;

  /* From a profiler: how often this configuration ran, and for how long in all. */
  gint64 launches, time_ns;
  gboolean smem_is_approximate; /* The input printed a shared size in rounded units. */

  const char *messages; /* The compiler's warnings about this kernel, one per line. */
  const char *file;
  int line; /* From 1; 0 where the input has no lines. */
} WfKernel;

void wf_kernel_init (WfKernel *kernel);

/* The launch that the model judges. An unstated resource counts as unused, and an unstated block
 * size as 0 threads, to be chosen by the caller. */
WfDemand wf_kernel_get_demand (const WfKernel *kernel);

/* Moves one of the four main inputs, as wf_demand_with() does, for blocks of @threads. Fields that
 * it does not change stay as they were, unknown ones too. */
void wf_kernel_move (WfKernel *kernel, int threads, WfAxis axis, int value);

/* The full demangled name, or a stand-in for a kernel without a name. */
const char *wf_kernel_get_title (const WfKernel *kernel);

/* Whether @pattern is the symbol, the demangled name (with or without its parameters, template
 * arguments or namespaces), or a glob that fits one of them. */
gboolean wf_kernel_matches (const WfKernel *kernel, const char *pattern);

static inline gboolean
wf_kernel_spills (const WfKernel *kernel)
{
  return kernel->spill_stores > 0 || kernel->spill_loads > 0;
}
