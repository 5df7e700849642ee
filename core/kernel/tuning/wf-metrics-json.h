#pragma once

#include "base/wf-json.h"
#include "kernel/tuning/wf-metrics.h"

/* @ns is the time of the launch that they are of. */
json_t *wf_metrics_to_json (const WfMetrics *self, gint64 ns);

/* What is missing or out of range counts as not measured. */
WfMetrics wf_metrics_read (WfMembers members);
