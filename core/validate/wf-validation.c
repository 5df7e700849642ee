#include "validate/wf-validation.h"

#include "base/wf-error.h"
#include "kernel/wf-field.h"
#include "run/wf-run-load.h"

#define MAX_SENTENCE_CHARS 400

static const char *const mode_keys[WF_N_MODES] = { "launches", "curve", "sweep", "latency" };

const char *
wf_mode_get_key (WfMode mode)
{
  return mode_keys[mode];
}

gboolean
wf_mode_parse (const char *key, WfMode *out_mode, GError **error)
{
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    if (g_strcmp0 (key, mode_keys[mode]) == 0)
      {
        *out_mode = mode;
        return TRUE;
      }
  return wf_refuse (error, "the mode of validation is missing or unknown");
}

static gboolean
accept_header (WfRun *run, WfMembers header, GError **error)
{
  WfValidation *self = (WfValidation *)run;

  return wf_mode_parse (wf_members_get_text (header, "validation"), &self->mode, error)
         && wf_device_read (header, &self->device, error);
}

static gboolean
accept_row (WfRun *run, WfMembers row, GError **error)
{
  WfValidation *self = (WfValidation *)run;
  WfMeasurement measurement;
  WfLatencyPoint point;

  if (self->mode == WF_MODE_LATENCY)
    return wf_latency_point_read (row, &point, error);
  if (!wf_measurement_read (row, &measurement, error))
    return FALSE;
  self->verdicts[measurement.verdict]++;
  return TRUE;
}

/* The derived architecture is printed on the user's terminal, so everything but printable ASCII and
 * newlines is dropped. */
static char *
dup_printable (const char *text)
{
  GString *out = g_string_new (NULL);

  for (const char *p = text; *p != '\0'; p++)
    if (*p == '\n' || g_ascii_isprint (*p))
      g_string_append_c (out, *p);
  if (!g_str_has_suffix (out->str, "\n"))
    g_string_append_c (out, '\n');
  return g_string_free (out, FALSE);
}

static void
accept_summary (WfRun *run, WfMembers summary)
{
  WfValidation *self = (WfValidation *)run;
  g_auto (GStrv) differences = wf_members_dup_texts (summary, "table_differences");
  const char *derived = wf_members_get_text (summary, "derived_arch");

  self->derived_arch = derived != NULL ? dup_printable (derived) : NULL;
  for (gsize i = 0; differences[i] != NULL; i++)
    g_ptr_array_add (self->differences, wf_text_dup_line (differences[i], MAX_SENTENCE_CHARS));
}

static const char *
get_rows_key (const WfRun *run)
{
  return ((const WfValidation *)run)->mode == WF_MODE_LATENCY ? "points" : "kernels";
}

static WfCsvType
get_csv_type (const char *key)
{
  static const char *const texts[]
      = { "demangled", "file",        "compiler_messages", "version", "device",
          "driver",    "driver_cuda", "runtime_cuda",      NULL };
  static const char *const lists[]
      = { "limiters", "shortlist", "findings", "severities", "sources", "spill_sites", NULL };
  static const char *const sentences[] = { "notes", "table_differences", NULL };

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (g_str_equal (key, wf_field_get_key (field)))
      return wf_field_is_number (field) ? WF_CSV_GUESSED : WF_CSV_TEXT;
  if (g_strv_contains (texts, key))
    return WF_CSV_TEXT;
  if (g_strv_contains (lists, key))
    return WF_CSV_LIST;
  if (g_strv_contains (sentences, key))
    return WF_CSV_SENTENCES;
  return g_str_equal (key, "next_launch_bounds") ? WF_CSV_LIST_OR_NULL : WF_CSV_GUESSED;
}

static const char *const header_keys[]
    = { "schema",        "version",     "validation",  "device",
        "device_index",  "device_arch", "device_sms",  "device_warps_per_sm",
        "device_memory", "driver",      "driver_cuda", "runtime_cuda",
        "seed",          "expected",    NULL };

static const char *const summary_keys[] = { "summary",
                                            "seconds",
                                            "match",
                                            "mismatch",
                                            "above_documented",
                                            "not_measured",
                                            "inconclusive",
                                            "wrong_arch",
                                            "table_differences",
                                            "derived_arch",
                                            NULL };

static const WfRunKind kind = {
  .mark = "device_arch",
  .header_keys = header_keys,
  .summary_keys = summary_keys,
  .run_columns_after = "verdict_note",
  .accept_header = accept_header,
  .accept_row = accept_row,
  .accept_summary = accept_summary,
  .get_rows_key = get_rows_key,
  .get_csv_type = get_csv_type,
};

WfValidation *
wf_validation_new (void)
{
  WfValidation *self = g_new0 (WfValidation, 1);

  wf_run_init (&self->run, &kind);
  self->differences = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
wf_validation_free (WfValidation *self)
{
  wf_run_clear (&self->run);
  g_ptr_array_unref (self->differences);
  g_free (self->derived_arch);
  g_free (self);
}

gboolean
wf_validation_sniff (const char *bytes, gsize length)
{
  return wf_run_sniff (&kind, bytes, length);
}

WfValidation *
wf_validation_load (const char *bytes, gsize length, GError **error)
{
  g_autoptr (WfValidation) self = wf_validation_new ();

  if (!wf_run_load (&self->run, bytes, length, error))
    return NULL;
  if (self->run.state != WF_RUN_EMPTY)
    return g_steal_pointer (&self);
  wf_refuse (error, "these are not results saved by “warpfit validate”");
  return NULL;
}

guint
wf_validation_get_n_measurements (const WfValidation *self)
{
  return self->mode == WF_MODE_LATENCY ? 0 : wf_run_get_n_rows (&self->run);
}

/* Every row was read once when it arrived, so reading it again cannot fail. */
WfMeasurement
wf_validation_get_measurement (const WfValidation *self, guint index)
{
  WfMeasurement measurement;

  wf_measurement_read (wf_run_get_row (&self->run, index), &measurement, NULL);
  return measurement;
}

GArray *
wf_validation_dup_curve (const WfValidation *self, const WfLaunch *launch)
{
  GArray *curve = g_array_new (FALSE, FALSE, sizeof (WfMeasurement));

  for (guint i = 0; i < wf_validation_get_n_measurements (self); i++)
    {
      const WfMembers row = wf_run_get_row (&self->run, i);
      WfMeasurement measurement;

      /* The window calls this at every step of a slider, so two cheap comparisons rule out most
       * rows before one is parsed. */
      if (g_strcmp0 (wf_members_get_text (row, "name"), launch->build.name) != 0
          || wf_members_get_count (row, "registers") != launch->build.registers)
        continue;
      measurement = wf_validation_get_measurement (self, i);
      if (wf_measurement_is_on_curve_of (&measurement, launch))
        g_array_append_val (curve, measurement);
    }
  return curve;
}

GArray *
wf_validation_dup_points (const WfValidation *self)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (WfLatencyPoint));

  g_array_set_size (points, self->mode == WF_MODE_LATENCY ? wf_run_get_n_rows (&self->run) : 0);
  for (guint i = 0; i < points->len; i++)
    wf_latency_point_read (wf_run_get_row (&self->run, i),
                           &g_array_index (points, WfLatencyPoint, i), NULL);
  return points;
}
