#include "chart/wf-occupancy-time-chart.h"

#include "chart/wf-variant-marks.h"

#include <math.h>

/* A step for each number of blocks that fits, and what lies beyond the kernel's limit. */
static void
add_steps (WfChart *self, const WfRow *row)
{
  const double size = row->occupancy.warps_per_block;

  for (int blocks = 1; blocks <= row->occupancy.blocks; blocks++)
    g_array_append_vals (self->spans,
                         &(WfSpan){ (blocks - 0.5) * size,
                                    fmin ((blocks + 0.5) * size, self->x.max),
                                    wf_occupancy_percent (row->target.arch, blocks * (int)size) },
                         1);
  wf_chart_add_key (self, WF_SYMBOL_CURVE, 0, "Predicted occupancy");
  if (row->occupancy.warps + size > row->target.arch->max_warps_per_sm)
    return;
  g_array_append_vals (
      self->spans, &(WfSpan){ row->occupancy.warps + size / 2, self->x.max, .blocked = TRUE }, 1);
  wf_chart_add_key (self, WF_SYMBOL_BLOCKED, 0, "Beyond its limit");
}

/* A point with a @name is also given its time. */
static void
add_point (WfChart *self, const WfCurvePoint *point, WfSymbol symbol, const char *name)
{
  const WfWord time = wf_word_duration (point->median_ns);
  WfMark *mark = wf_chart_add_mark (self, symbol, point->warps, (double)point->median_ns);

  mark->joined = self->marks->len > 1;
  mark->label = name != NULL ? g_strdup (time.text) : NULL;
  mark->has_label_below = TRUE;
  mark->readout
      = g_strdup_printf ("%s per SM, %s occupancy\n%s", WF_PLURAL (point->blocks, "block"),
                         WF_PERCENT (point->occupancy_percent), time.text);
  wf_chart_add_key (self, symbol, 0, name != NULL ? name : "Held to fewer blocks");
  g_string_append_printf (self->description, " %s%s%s: %s.", name != NULL ? name : "",
                          name != NULL ? ", " : "", WF_PLURAL (point->warps, "warp"), time.text);
}

WfChart *
wf_occupancy_time_chart_new (const WfRow *row)
{
  const WfMetrics *metrics = &row->launch->tuning->metrics;
  gint64 slowest_ns = 0;
  WfChart *self;

  if (metrics->n_points < 2 || !wf_row_launches (row))
    return NULL;
  for (guint i = 0; i < metrics->n_points; i++)
    slowest_ns = MAX (slowest_ns, metrics->curve[i].median_ns);
  self = wf_chart_new ("Time against resident warps",
                       (WfScale){ 0, 1.06 * row->target.arch->max_warps_per_sm, WF_TICKS_BINARY,
                                  "Warps per SM, with the same code and block" },
                       wf_scale_fit (1.12 * (double)slowest_ns, NULL));
  self->y.ticks = WF_TICKS_TIME;
  self->backdrop = (WfScale){ 0, 100, WF_TICKS_PERCENT };
  wf_chart_set_tuned (self, row);
  add_point (self, metrics->curve, WF_SYMBOL_CURRENT, "As launched");
  for (guint i = 1; i < metrics->n_points; i++)
    if (i == metrics->knee && metrics->trend == WF_TREND_FLAT)
      add_point (self, &metrics->curve[i], WF_SYMBOL_LAST_SERIES, "Still as fast");
    else
      add_point (self, &metrics->curve[i], WF_SYMBOL_MEASURED, NULL);
  add_steps (self, row);
  return self;
}
