#pragma once

#include "validate/wf-probe-backend.h"

/* What a probe's code depends on. Probes with equal bytes here share one compiled kernel. */
typedef struct
{
  int registers, barriers, static_smem;
  int max_threads;
  WfShape required;
  gboolean needs_own_target; /* More static shared memory than plain targets allow. */
  WfWorkload workload;
  int operations;
} WfPtxKernel;

WfPtxKernel wf_ptx_kernel_for (const WfProbe *probe);

/* What the blocks on one SM record. The kernel indexes these slots by %smid. */
typedef struct
{
  guint64 first_clock; /* When the first block arrived. */
  guint32 blocks;      /* The blocks that arrived in the first three quarters of the hold. */
  guint32 last_clocks; /* How much later the last of them came, or WF_SLOT_PREEMPTED. */
} WfSlot;

#define WF_N_SLOTS 1024
#define WF_SLOT_PREEMPTED G_MAXUINT32

/* The device memory that a probe writes to. Zero it before each launch. */
typedef struct
{
  WfSlot slots[WF_N_SLOTS];

  /* These are for a timed workload. The start is stored inverted, so that an atomic maximum finds
   * the earliest. */
  guint64 inverted_start_ns, end_ns;
  guint64 warp_iterations, most_iterations;
} WfProbeCounters;

/* The only parameter of every probe. If `hold_clocks` is set, the probe counts resident blocks;
 * otherwise it runs its workload for `work_clocks`. */
typedef struct
{
  guint64 counters, buffer; /* Device addresses. */
  guint32 hold_clocks, work_clocks;
  guint32 offset, limit; /* In the buffer: multiples of what the grid reads in one iteration. */
  /* Always zero. It guards code that must never run, but that the compiler must keep. */
  guint32 never;
} WfPtxArguments;

#define WF_PTX_ENTRY "probe"

/* A module for a device of capability @cc, whose driver supports @cuda_version (13000 for 13.0). */
char *wf_ptx_dup_module (const WfPtxKernel *kernel, int cc, int cuda_version);
