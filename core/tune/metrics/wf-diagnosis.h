#pragma once

#include "hardware/wf-occupancy.h"
#include "kernel/tuning/wf-metrics.h"
#include "kernel/tuning/wf-reason.h"

/* What is known of a launch besides its metrics. */
typedef struct
{
  gint64 ns, blocks;
  int sm_count;
  const WfArch *arch;
  WfOccupancy occupancy;
} WfLaunchFigures;

typedef struct
{
  WfBottleneck bottleneck;
  double headroom;     /* As in a WfTuning. */
  WfReason reason;     /* It may borrow a text of the metrics. */
  gboolean is_settled; /* Counting instructions and sectors could not change it. */
} WfDiagnosis;

/* Names what holds the launch back. */
WfDiagnosis wf_diagnose (const WfMetrics *metrics, const WfLaunchFigures *launch);
