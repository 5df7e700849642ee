#include "validate/wf-validation-stream.h"

#include "advice/wf-row-record.h"

gboolean
wf_validation_put (WfValidationStream *stream, json_t *object, const char *line, GError **error)
{
  WfValidation *results = stream->results;
  gsize total;

  if (results->state == WF_VALIDATION_EMPTY)
    stream->opened_us = g_get_monotonic_time ();
  if (!wf_validation_take (results, object, error)
      || (stream->echo != NULL && !stream->echo (line, stream->echo_data, error)))
    return FALSE;
  total = MAX (results->expected, 0);
  wf_progress_report (stream->progress, results->mode == WF_MODE_LATENCY ? "Timing" : "Launching",
                      results->summary != NULL ? total : wf_validation_get_n_rows (results), total);
  return TRUE;
}

typedef struct
{
  GString *text;
  WfRecords *records;
} Line;

static Line
begin_line (void)
{
  GString *text = g_string_new (NULL);

  return (Line){ text, wf_records_new (WF_RECORDS_JSON_LINES, text) };
}

/* Frees the @line. */
static gboolean
end_line (WfValidationStream *stream, Line line, GError **error)
{
  g_autoptr (GString) text = line.text;
  g_autoptr (WfRecords) records = line.records;
  g_autoptr (json_t) object = NULL;

  wf_records_end (records);
  object = wf_json_parse_object (text->str, text->len, error);
  return object != NULL && wf_validation_put (stream, object, g_strchomp (text->str), error);
}

gboolean
wf_validation_open (WfValidationStream *stream, WfMode mode, const WfDevice *device, int seed,
                    guint expected, GError **error)
{
  const Line line = begin_line ();

  wf_records_add_count (line.records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (line.records, "version", WF_VERSION);
  wf_records_add_text (line.records, "validation", wf_mode_get_key (mode));
  wf_device_add_to (device, line.records);
  wf_records_add_count (line.records, "seed", seed);
  wf_records_add_count (line.records, "expected", expected);
  return end_line (stream, line, error);
}

gboolean
wf_validation_add_measurement (WfValidationStream *stream, const WfRow *row,
                               const WfMeasurement *measurement, GError **error)
{
  const Line line = begin_line ();

  wf_records_add_row_part (line.records, row, NULL, "required_cluster");
  wf_measurement_add_to (measurement, line.records);
  wf_records_add_row_part (line.records, row, "required_cluster", NULL);
  return end_line (stream, line, error);
}

gboolean
wf_validation_add_point (WfValidationStream *stream, const WfLatencyPoint *point, GError **error)
{
  const Line line = begin_line ();

  wf_latency_point_add_to (point, line.records);
  return end_line (stream, line, error);
}

gboolean
wf_validation_close (WfValidationStream *stream, const GPtrArray *differences,
                     const char *derived_arch, GError **error)
{
  const WfValidation *validation = stream->results;
  const guint n_differences = differences != NULL ? differences->len : 0;
  g_autofree const char **sentences = g_new0 (const char *, n_differences + 1);
  const gint64 elapsed_us = g_get_monotonic_time () - stream->opened_us;
  Line line;

  if (validation->header == NULL || validation->summary != NULL)
    return TRUE;
  for (guint i = 0; i < n_differences; i++)
    sentences[i] = differences->pdata[i];

  line = begin_line ();
  wf_records_add_text (line.records, "summary",
                       wf_validation_get_n_rows (validation) >= validation->expected ? "complete"
                                                                                     : "stopped");
  wf_records_add_number (line.records, "seconds", (double)elapsed_us / G_USEC_PER_SEC, 2);
  for (WfVerdict verdict = 0; verdict < WF_N_VERDICTS; verdict++)
    wf_records_add_count (line.records, wf_verdict_get_key (verdict),
                          validation->verdicts[verdict]);
  wf_records_add_texts (line.records, "table_differences", sentences);
  wf_records_add_text (line.records, "derived_arch", derived_arch);
  return end_line (stream, line, error);
}
