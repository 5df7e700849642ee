#pragma once

#include "document/wf-kernel-summary.h"

/* What kernels are listed and sorted by. */
typedef enum
{
  WF_BY_NAME,
  WF_BY_ARCH,
  WF_BY_SHARE,
  WF_BY_TIME,
  WF_BY_GAIN,
  WF_BY_CHANGE,
  WF_BY_LAUNCH,
  WF_BY_REGISTERS,
  WF_BY_SHARED,
  WF_BY_SPILLS,
  WF_BY_OCCUPANCY,
  WF_BY_LIMITER,
  WF_BY_FREEDOM,
  WF_BY_FINDINGS,
  WF_N_COLUMNS,

  /* These two are sort orders that have no column. */
  WF_BY_TROUBLE = WF_N_COLUMNS,
  WF_BY_INPUT,
} WfColumn;

/* The key for sorting a kernel by @column. The most notable kernel has the smallest key, and one
 * without a value has INFINITY. What-ifs are ignored, so a row keeps its place while a slider
 * moves. */
double wf_column_get_key (WfColumn column, const WfKernel *kernel, const WfKernelSummary *summary);

/* Bit 1 << column for each that is worth showing for the kernels of @report. */
guint wf_columns_find_filled (const WfReport *report, const WfKernelSummary *summaries);
