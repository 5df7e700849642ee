#pragma once

#include "hardware/wf-occupancy.h"
#include "kernel/wf-checksum.h"
#include "kernel/wf-facts.h"

/* A profiler reports the registers that the driver allocates. Those are never fewer than the first
 * of these, nor than the second for a kernel with WF_FACT_SYSTEM_CALL, as measured on an H200.
 * cudaFuncGetAttributes gives the compiler's count. Neither limits occupancy on a current GPU. */
#define WF_LEAST_PROFILED_REGISTERS 16
#define WF_SYSTEM_CALL_REGISTERS 32

/* What the compiler fixed about one kernel, for one architecture. A number that nobody stated is
 * WF_UNKNOWN, a string NULL and a shape zero. Sizes are bytes. */
typedef struct
{
  const char *name, *demangled; /* The symbol, where an input gives it, and its C++ name. */
  const char *arch;

  gint64 registers, barriers, static_smem;
  gint64 tensor_memory; /* In columns. */
  /* What a cubin records instead of tensor memory columns. See docs/model.md. */
  gint64 virtual_resources;

  gint64 stack, spill_stores, spill_loads;
  gint64 spill_instructions; /* A binary records this count instead of the spilled bytes. */

  /* The launches that its source allows: __launch_bounds__, a required block, __cluster_dims__. */
  gint64 max_threads, required_threads, required_cluster;
  WfShape required_shape, required_cluster_shape;
  int max_cluster; /* The third argument of __launch_bounds__, or 0. */
  /* The kernel's code was read, so a launch bound that is not set here is known to be absent. */
  gboolean bounds_known;

  WfFacts facts;
  /* A checksum of its machine code, which tells kernels of one name apart; 0 if it is not known. */
  guint32 checksum;
  /* The PTX targets in the kernel's binary, in the format of wf-ptx-targets.h. */
  const char *embedded_ptx;
  const char *spill_sites; /* The source lines that spill, in the format of wf-spill-sites.h. */
  /* The values that it was built with, if they were varied: "TILE=8;ROWS=4". */
  const char *constants;
  const char *messages; /* The compiler's warnings about it, one per line. */
} WfBuild;

extern const WfBuild wf_unknown_build;

/* Whether an edit to the kernel alone can cap its registers. */
static inline gboolean
wf_build_accepts_cap (const WfBuild *self)
{
  return !(self->facts & (WF_FACT_TILE | WF_FACT_SEPARATE_CALL));
}
