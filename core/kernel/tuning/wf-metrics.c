#include "kernel/tuning/wf-metrics.h"

#include "base/wf-unknown.h"

#include <math.h>

#define CLEARLY_FASTER 1.1

static const struct
{
  const char *key, *label;
} bottlenecks[WF_N_BOTTLENECKS] = {
#define BOTTLENECK(id, key, label) [WF_BOTTLENECK_##id] = { key, label },
#include "kernel/tuning/wf-bottlenecks.def"
#undef BOTTLENECK
};

WfMetrics
wf_metrics_get_unknown (void)
{
  WfMetrics metrics = { .affordable_registers = WF_UNKNOWN,
                        .empty_ns = WF_UNKNOWN,
                        .moved_bytes = WF_UNKNOWN,
                        .copy_ns = WF_UNKNOWN,
                        .fetched_bytes = WF_UNKNOWN,
                        .sector_percent = NAN,
                        .atomics = WF_UNKNOWN };

  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    metrics.busy_percent[unit] = NAN;
  return metrics;
}

const WfCurvePoint *
wf_metrics_find_faster_point (const WfMetrics *self)
{
  const WfCurvePoint *fastest = self->curve;

  for (guint i = 1; i < self->n_points; i++)
    fastest = self->curve[i].median_ns < fastest->median_ns ? &self->curve[i] : fastest;
  return CLEARLY_FASTER * (double)fastest->median_ns < (double)self->curve->median_ns ? fastest
                                                                                      : NULL;
}

double
wf_metrics_get_bandwidth_percent (const WfMetrics *self, gint64 ns)
{
  return self->moved_bytes > 0 && self->copy_ns > 0 && ns > 0
             ? 100 * (double)self->copy_ns / (double)ns
             : NAN;
}

const char *
wf_bottleneck_get_key (WfBottleneck self)
{
  return bottlenecks[self].key;
}

const char *
wf_bottleneck_get_label (WfBottleneck self)
{
  return bottlenecks[self].label;
}

const char *
wf_trend_get_key (WfTrend self)
{
  static const char *const keys[WF_N_TRENDS] = { NULL, "flat", "levelling", "rising" };

  return keys[self];
}

const char *
wf_sm_unit_get_key (WfSmUnit self)
{
  return wf_bottleneck_get_key (WF_BOTTLENECK_ISSUE + self);
}
