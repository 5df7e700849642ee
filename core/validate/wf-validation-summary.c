/* The outcome of a run, in sentences. */

#include "validate/wf-validation-summary.h"

#include "base/wf-arrays.h"

#include <math.h>

static void
append_model (const WfValidation *self, GString *text)
{
  const guint *verdicts = self->verdicts;
  const guint matches = verdicts[WF_VERDICT_MATCH], mismatches = verdicts[WF_VERDICT_MISMATCH];
  const guint total = wf_validation_get_n_measurements (self);
  const char *separator = " Other verdicts: ";

  if (mismatches == 1 && total == 1)
    g_string_append (text, "The device contradicts the prediction.");
  else if (mismatches > 0)
    g_string_append_printf (text, "The device contradicts the prediction in %s of %s.",
                            WF_COUNT (mismatches), WF_PLURAL (total, "launch"));
  else if (matches == 0)
    g_string_append (text, "No prediction was confirmed or contradicted.");
  else if (total == 1)
    g_string_append (text, "The device confirms the prediction.");
  else
    g_string_append_printf (text, "The device confirms the prediction in %s of %s.",
                            matches == total ? "each" : WF_COUNT (matches),
                            WF_PLURAL (total, "launch"));

  for (WfVerdict verdict = 0; verdict < WF_N_VERDICTS; verdict++)
    if (verdicts[verdict] > 0 && verdict != WF_VERDICT_MISMATCH
        && (verdict != WF_VERDICT_MATCH || mismatches > 0))
      {
        g_string_append_printf (text, "%s%s %s",
                                matches + mismatches == 0 && *separator == ' ' ? " Verdicts: "
                                                                               : separator,
                                WF_COUNT (verdicts[verdict]), wf_verdict_get_label (verdict));
        separator = ", ";
      }
  if (*separator == ',')
    g_string_append_c (text, '.');
}

/* Only launches that ran are compared: the API knows nothing of shapes or launch bounds. */
static void
append_api (const WfValidation *self, GString *text)
{
  guint ran = 0, refused = 0, off = 0, off_preferring = 0, off_clustered = 0, undocumented = 0;

  for (guint i = 0; i < wf_validation_get_n_measurements (self); i++)
    {
      const WfMeasurement m = wf_validation_get_measurement (self, i);
      const WfDemand demand = wf_launch_get_demand (&m.launch);

      refused += m.measured_blocks == 0 && m.verdict == WF_VERDICT_MATCH;
      if (m.measured_blocks <= 0 || m.runtime_blocks == WF_UNKNOWN)
        continue;
      ran++;
      undocumented += m.runtime_blocks != m.documented_blocks;
      if (m.runtime_blocks == m.measured_blocks)
        continue;
      off++;
      if (m.runtime_blocks > m.measured_blocks)
        off_clustered += demand.cluster > 0;
      else
        off_preferring += wf_demand_has_preference (&demand) || demand.carveout_bytes != WF_UNKNOWN;
    }

  if (refused > 0 && wf_validation_get_n_measurements (self) > 1)
    g_string_append_printf (text, " The driver refused %s, as predicted.",
                            WF_PLURAL (refused, "launch"));
  if (ran > 1)
    g_string_append_printf (
        text, " The CUDA occupancy API agrees with the device in %s of the %s that ran",
        off == 0 ? "all" : WF_COUNT (ran - off), WF_COUNT (ran));
  if (ran > 1 && self->mode == WF_MODE_SWEEP)
    g_string_append_printf (text, ", and with the documented rules in %s",
                            undocumented == 0 ? "all" : WF_COUNT (ran - undocumented));
  if (ran > 1)
    g_string_append_c (text, '.');
  if (off_preferring > 0)
    g_string_append_printf (text,
                            " With a carve-out or cache preference, more blocks ran than the API "
                            "predicts in %s.",
                            WF_PLURAL (off_preferring, "launch"));
  if (off_clustered > 0)
    g_string_append_printf (text, " With clusters, of which the API is not told, fewer ran in %s.",
                            WF_PLURAL (off_clustered, "launch"));
}

static void
append_table_check (const WfValidation *self, GString *text)
{
  if (self->derived_arch != NULL)
    g_string_append (text, " The architecture row was derived from the device.");
  else if (self->differences->len > 0)
    g_string_append_printf (text, " The table's row departs from the device's own figures in %s.",
                            WF_PLURAL (self->differences->len, "column"));
  else if (self->mode == WF_MODE_SWEEP && self->state == WF_VALIDATION_COMPLETE)
    g_string_append (text, " The table's row agrees with the device's own figures.");
}

static void
append_latency (const WfValidation *self, GString *text)
{
  g_autoptr (GArray) points = wf_validation_dup_points (self);
  g_autoptr (GArray) all = wf_latency_series_new (points);
  guint untimed = 0;

  for (WfWorkload workload = 0; workload < WF_N_WORKLOADS; workload++)
    {
      const WfLatencyPoint *first = NULL, *last = NULL;

      WF_FOREACH (const WfLatencySeries, series, all)
        {
          const WfLatencyPoint *enough = series->enough;

          if (enough != NULL && enough->workload == workload)
            {
              first = first != NULL ? first : enough;
              last = enough;
            }
        }
      if (first == NULL)
        continue;
      g_string_append_printf (
          text, "%s%s code reaches %d%% of its peak at %s occupancy with %s per thread",
          text->len > 0 ? " " : "", wf_workload_get_label (workload), WF_ENOUGH_PERCENT,
          WF_PERCENT (first->occupancy_percent),
          WF_PLURAL (first->operations, "independent operation"));
      if (last != first)
        g_string_append_printf (text, ", and at %s with %d", WF_PERCENT (last->occupancy_percent),
                                last->operations);
      g_string_append_c (text, '.');
    }

  if (text->len == 0)
    g_string_append (text, "No kernel was timed at every occupancy.");
  WF_FOREACH (const WfLatencyPoint, point, points)
    untimed += isnan (point->throughput) != 0;
  if (untimed > 0)
    g_string_append_printf (
        text, " Inconclusive: %s, disturbed or at an occupancy that the count did not confirm.",
        WF_PLURAL (untimed, "timing"));
}

char *
wf_validation_dup_summary (const WfValidation *self)
{
  GString *text;

  if (self->state == WF_VALIDATION_EMPTY)
    return g_strdup ("No results arrived.");

  text = g_string_new (NULL);
  if (self->mode == WF_MODE_LATENCY)
    append_latency (self, text);
  else
    {
      append_model (self, text);
      append_api (self, text);
    }
  append_table_check (self, text);

  if (self->state != WF_VALIDATION_COMPLETE)
    {
      g_autofree char *lead = g_strdup_printf (
          "The %s after %s%s%s results. ",
          self->state == WF_VALIDATION_STOPPED ? "run was stopped" : "stream was cut",
          WF_COUNT (wf_validation_get_n_rows (self)), self->expected >= 0 ? " of " : "",
          self->expected >= 0 ? WF_COUNT (self->expected) : "");

      g_string_prepend (text, lead);
    }
  return g_string_free (text, FALSE);
}
