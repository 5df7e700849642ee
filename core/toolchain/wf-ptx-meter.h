#pragma once

#include "kernel/tuning/wf-metrics.h"

/* Instruments a kernel to count what a sample of its warps does: the instructions for each unit of
 * an SM, and the sectors of global memory that each request fetches. An access to shared
 * memory counts once for each address that it has in one bank. */

#define WF_METER_VARIABLE "warpfit_meter"
#define WF_METER_WARPS 512
#define WF_METER_LINES 1024
#define WF_SECTOR_BYTES 32

typedef struct
{
  guint64 fetched;
  guint64 needed; /* What would have held the same bytes, had they been contiguous. */
} WfSectorCounts;

/* The contents of WF_METER_VARIABLE after a launch. */
typedef struct
{
  WfSectorCounts lines[WF_METER_LINES];
  guint64 atomics; /* On global memory, counted for each thread. */
  guint64 instructions[WF_METER_WARPS][32][WF_N_SM_UNITS]; /* Of each thread. */
} WfMeterCounts;

typedef struct
{
  char *ptx;     /* NULL if the kernel does not use 64-bit addresses. */
  gint64 stride; /* One warp in this many is counted. */
  /* The "file:line" for each of the counts' `lines`. The first is "", for code with no line. */
  GPtrArray *lines;
} WfMeter;

/* For a launch of the kernel called @name with @n_warps in all. */
WfMeter wf_meter_make (const char *ptx, const char *name, gint64 n_warps);
void wf_meter_clear (WfMeter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfMeter, wf_meter_clear)
