#pragma once

#include "advice/wf-diff.h"

/* How a kernel changed since the baseline. */
typedef struct
{
  WfChangeKind kind;
  char *text; /* "registers 64 → 72"; it may be empty. */
  WfTimeChange time;
  const WfTuning *former_tuning; /* The kernel's tuning in the baseline, or NULL. */
} WfKernelChange;

/* Facts about one kernel that the lists show and sort by. They are computed in advance, because
 * that would take too long while drawing. */
typedef struct
{
  WfLabel label;
  guint trouble_rank;
  guint family;   /* The index of the first instance of its template, or else its own index. */
  guint problems; /* As wf_kernel_get_problems() gives them. */
  WfKernelChange *change; /* NULL if there is no change to report. */
} WfKernelSummary;
