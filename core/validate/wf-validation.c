/* Results in memory, and the lines of the stream that fill them. */

#include "validate/wf-validation.h"

#include "base/wf-error.h"
#include "validate/wf-measure-private.h"

#include <math.h>
#include <string.h>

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

WfResults *
wf_results_new (void)
{
  WfResults *self = g_new0 (WfResults, 1);

  self->seed = WF_UNKNOWN;
  self->seconds = NAN;
  self->measurements = g_array_new (FALSE, FALSE, sizeof (WfMeasurement));
  self->points = g_array_new (FALSE, FALSE, sizeof (WfLatencyPoint));
  self->differences = g_ptr_array_new_with_free_func (g_free);
  self->source = g_new0 (struct WfResultsSource, 1);
  self->source->lines = g_ptr_array_new_with_free_func (g_free);
  self->source->kernels = wf_kernel_list_new ();
  return self;
}

void
wf_results_free (WfResults *self)
{
  g_array_unref (self->measurements);
  g_array_unref (self->points);
  g_ptr_array_unref (self->differences);
  g_free (self->derived_arch);
  g_ptr_array_unref (self->source->lines);
  wf_kernel_list_unref (self->source->kernels);
  g_free (self->source);
  g_free (self);
}

void
wf_results_add_opening (const WfResults *self, WfRecords *records)
{
  wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (records, "version", self->version);
  wf_records_add_text (records, "validation", wf_mode_get_key (self->mode));
  wf_device_add_to (&self->device, records);
  wf_records_add_count (records, "seed", self->seed);
  wf_records_add_count (records, "expected", self->expected);
}

gboolean
wf_results_read_opening (WfResults *self, const json_t *object, GError **error)
{
  const int expected = wf_member_get_count (object, "expected");
  WfMode mode = WF_MODE_LAUNCHES;

  if (!wf_member_check_schema (object, error)
      || !wf_mode_parse (wf_member_get_text (object, "validation"), &mode, error))
    return FALSE;
  if (expected == WF_UNKNOWN)
    return wf_refuse (error, "the expected number of results is missing");
  if (!wf_device_read (object, &self->device, error))
    return FALSE;

  wf_member_copy_line (object, "version", self->version, sizeof self->version);
  self->mode = mode;
  self->expected = expected;
  self->seed = wf_member_get_count (object, "seed");
  self->state = WF_RESULTS_OPEN;
  return TRUE;
}

void
wf_results_add_closing (const WfResults *self, WfRecords *records)
{
  const gboolean closed = self->state > WF_RESULTS_OPEN;
  const char *outcome = self->state == WF_RESULTS_COMPLETE ? "complete" : "stopped";
  g_autofree const char **differences = g_new0 (const char *, self->differences->len + 1);

  for (guint i = 0; i < self->differences->len; i++)
    differences[i] = self->differences->pdata[i];
  wf_records_add_text (records, "summary", closed ? outcome : NULL);
  wf_records_add_number (records, "seconds", self->seconds, 2);
  for (WfVerdict verdict = 0; verdict < WF_N_VERDICTS; verdict++)
    wf_records_add_count (records, wf_verdict_get_key (verdict),
                          closed ? (gint64)self->verdicts[verdict] : WF_UNKNOWN);
  wf_records_add_texts (records, "table_differences", differences);
  wf_records_add_text (records, "derived_arch", self->derived_arch);
}

/* The row goes to the user's terminal, so only its line ends may be control characters. */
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

void
wf_results_read_closing (WfResults *self, const json_t *object)
{
  const json_t *differences = json_object_get (object, "table_differences");
  const char *derived = wf_member_get_text (object, "derived_arch");

  /* A run that claims to be complete, but has lost rows on the way, counts as cut. */
  if (g_strcmp0 (wf_member_get_text (object, "summary"), "complete") != 0)
    self->state = WF_RESULTS_STOPPED;
  else if (wf_results_get_done (self) == self->expected)
    self->state = WF_RESULTS_COMPLETE;

  self->source->closed = TRUE;
  self->seconds = wf_member_get_number (object, "seconds");
  self->derived_arch = derived != NULL ? dup_printable (derived) : NULL;
  for (gsize i = 0; i < json_array_size (differences); i++)
    {
      const char *text = json_string_value (json_array_get (differences, i));

      if (text != NULL)
        g_ptr_array_add (self->differences, wf_text_dup_line (text, MAX_SENTENCE_CHARS));
    }
}

static char *
dup_json (const json_t *value)
{
  char *text = json_dumps (value, JSON_REAL_PRECISION (12));
  char *copy = g_strdup (text);

  free (text);
  return copy;
}

gboolean
wf_results_read_row (WfResults *self, const json_t *row, const char *line, GError **error)
{
  WfMeasurement measurement;
  WfLatencyPoint point;

  if (wf_results_get_done (self) >= self->expected)
    return wf_refuse (error, "there are more results than the %u announced", self->expected);

  if (self->mode == WF_MODE_LATENCY)
    {
      if (!wf_latency_point_read (row, &point, error))
        return FALSE;
      g_array_append_val (self->points, point);
    }
  else
    {
      if (!wf_measurement_read (row, self->source->kernels, &measurement, error))
        return FALSE;
      g_array_append_val (self->measurements, measurement);
      self->verdicts[measurement.verdict]++;
    }
  g_ptr_array_add (self->source->lines,
                   line != NULL ? g_strstrip (g_strdup (line)) : dup_json (row));
  return TRUE;
}

gboolean
wf_results_feed (WfResults *self, const char *line, GError **error)
{
  g_autoptr (json_t) object = NULL;

  /* A greeting may lack its line end. */
  if (self->state == WF_RESULTS_EMPTY)
    line = strstr (line, "\"schema\"") != NULL ? strchr (line, '{') : NULL;
  if (line == NULL || line[strspn (line, " \t\r\n")] == '\0')
    return TRUE;
  if (self->source->closed)
    return wf_refuse (error, "there is more after the closing line");

  object = wf_member_parse (line, strlen (line), error);
  if (object == NULL)
    return FALSE;
  if (self->state == WF_RESULTS_EMPTY)
    return wf_results_read_opening (self, object, error);
  if (json_object_get (object, "summary") == NULL)
    return wf_results_read_row (self, object, line, error);
  wf_results_read_closing (self, object);
  return TRUE;
}
