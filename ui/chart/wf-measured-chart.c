#include "chart/wf-measured-chart.h"

#include "kernel/names/wf-demangle.h"
#include "kernel/wf-field.h"

#include <math.h>

void
wf_curve_chart_add_measurements (WfChart *self, const WfValidation *results)
{
  g_autoptr (GArray) curve = NULL;

  if (results->device.cc != self->row.target.arch->cc)
    return;
  curve = wf_validation_dup_curve (results, &self->launch);
  WF_FOREACH (const WfMeasurement, measurement, curve)
    {
      const int warps = wf_measurement_get_warps (measurement, measurement->measured_blocks);
      const gboolean agrees = measurement->verdict != WF_VERDICT_MISMATCH;
      const WfSymbol symbol = agrees ? WF_SYMBOL_MEASURED : WF_SYMBOL_MISMATCH;
      g_autofree char *text = NULL;
      WfMark *mark;

      if (warps == WF_UNKNOWN)
        continue;
      text = wf_measurement_dup_text (measurement);
      mark = wf_chart_add_mark (self, symbol, measurement->threads,
                                wf_curve_chart_get_height (self, warps));
      mark->readout
          = g_strdup_printf ("%s, measured\n%s", WF_PLURAL (measurement->threads, "thread"), text);
      wf_chart_add_key (self, symbol, 0, agrees ? "Measured" : "Mismatch");
      g_string_append_printf (self->description, " Measured at %s: %s.",
                              WF_COUNT (measurement->threads),
                              WF_PLURAL (measurement->measured_blocks, "block"));
    }
}

/* The first kernel called @name, or else the first of all. */
static gboolean
find_kernel (const WfValidation *results, const char *name, WfLaunch *out_launch)
{
  const guint n_measurements = wf_validation_get_n_measurements (results);

  for (guint i = 0; i < n_measurements; i++)
    {
      const WfLaunch launch = wf_validation_get_measurement (results, i).launch;
      const gboolean is_named = g_strcmp0 (launch.build.name, name) == 0;

      if (i == 0 || is_named)
        *out_launch = launch;
      if (is_named)
        break;
    }
  return n_measurements > 0;
}

WfChart *
wf_measured_chart_new (const WfValidation *results, const char *name, const WfCatalog *catalog,
                       WfHeight height)
{
  const WfTarget target = { wf_catalog_lookup (catalog, results->device.cc), NULL, WF_UNKNOWN };
  WfLaunch launch;
  g_autofree char *short_name = NULL, *title = NULL;
  WfChart *self;
  WfRow row;

  if (!find_kernel (results, name, &launch) || target.arch == NULL)
    return NULL;
  row = wf_row_evaluate (&launch, catalog, target, FALSE);
  if (!row.evaluated)
    return NULL;

  short_name = wf_name_dup_short (wf_launch_get_title (&launch), 60);
  title = g_strdup_printf ("%s: %s, %s shared",
                           launch.build.name != NULL ? short_name : "Unnamed kernel",
                           WF_PLURAL (row.demand.registers, "register"),
                           WF_PLURAL (wf_demand_get_shared (&row.demand), "byte"));
  self = wf_fixed_curve_chart_new (&row, title, height);
  self->subject = "Validation";
  self->caption = wf_device_dup_text (&results->device);
  wf_curve_chart_add_measurements (self, results);
  return self;
}

static void
add_series (WfChart *self, const WfLatencySeries *series, WfSymbol symbol)
{
  g_autofree char *text = wf_latency_series_dup_text (series);
  g_autofree char *label = g_strdup_printf ("%d per thread", series->points[0].operations);
  gboolean joined = FALSE;

  for (guint i = 0; i < series->n_points; i++)
    {
      const WfLatencyPoint *point = &series->points[i];

      if (!isnan (point->throughput))
        {
          WfMark *mark
              = wf_chart_add_mark (self, symbol, point->occupancy_percent, point->throughput);

          mark->joined = joined;
          mark->readout = g_strdup_printf ("%s, %s: %s %s", label, WF_PLURAL (point->warps, "warp"),
                                           WF_NUMBER (point->throughput, 1),
                                           wf_workload_get_unit (point->workload));
        }
      joined = !isnan (point->throughput);
    }
  wf_chart_add_key (self, symbol, 0, label);
  g_string_append_printf (self->description, " %s", text);
}

WfChart *
wf_latency_chart_new (const WfValidation *results, WfWorkload workload)
{
  g_autoptr (GArray) points = wf_validation_dup_points (results);
  g_autoptr (GArray) all = wf_latency_series_new (points);
  WfSymbol symbol = WF_SYMBOL_SERIES;
  double peak = 0;
  WfChart *self;

  WF_FOREACH (const WfLatencyPoint, point, points)
    if (point->workload == workload)
      peak = fmax (peak, point->throughput);
  if (peak == 0)
    return NULL;

  self = wf_chart_new (wf_workload_get_label (workload),
                       (WfScale){ 0, 100, WF_TICKS_PERCENT, "Occupancy" },
                       wf_scale_fit (peak, wf_workload_get_unit (workload)));
  self->subject = "Validation";
  self->caption = wf_device_dup_text (&results->device);
  g_string_assign (self->description, "Measured.");
  for (guint i = 0; i < all->len && symbol <= WF_SYMBOL_LAST_SERIES; i++)
    if (g_array_index (all, WfLatencySeries, i).points[0].workload == workload)
      add_series (self, &g_array_index (all, WfLatencySeries, i), symbol++);
  return self;
}
