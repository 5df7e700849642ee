#include "validate/wf-validation-stream.h"

#include "advice/wf-row-record.h"

gboolean
wf_validation_open (WfStream *stream, WfMode mode, const WfDevice *device, int seed, guint expected,
                    GError **error)
{
  WfRecords *records = wf_stream_begin_header (stream);

  wf_records_add_text (records, "validation", wf_mode_get_key (mode));
  wf_device_add_to (device, records);
  wf_records_add_count (records, "seed", seed);
  wf_records_add_count (records, "expected", expected);
  return wf_stream_end_line (stream, error);
}

gboolean
wf_validation_add_measurement (WfStream *stream, const WfRow *row, const WfMeasurement *measurement,
                               GError **error)
{
  WfRecords *records = wf_stream_begin_row (stream);

  wf_records_add_row_part (records, row, NULL, "required_cluster");
  wf_measurement_add_to (measurement, records);
  wf_records_add_row_part (records, row, "required_cluster", NULL);
  return wf_stream_end_line (stream, error);
}

gboolean
wf_validation_add_point (WfStream *stream, const WfLatencyPoint *point, GError **error)
{
  wf_latency_point_add_to (point, wf_stream_begin_row (stream));
  return wf_stream_end_line (stream, error);
}

gboolean
wf_validation_close (WfStream *stream, const GPtrArray *differences, const char *derived_arch,
                     GError **error)
{
  const WfValidation *validation = (const WfValidation *)stream->run;
  const guint n_differences = differences != NULL ? differences->len : 0;
  g_autofree const char **sentences = g_new0 (const char *, n_differences + 1);
  WfRecords *records;

  if (!wf_stream_is_open (stream))
    return TRUE;
  for (guint i = 0; i < n_differences; i++)
    sentences[i] = differences->pdata[i];

  records = wf_stream_begin_summary (stream, TRUE);
  for (WfVerdict verdict = 0; verdict < WF_N_VERDICTS; verdict++)
    wf_records_add_count (records, wf_verdict_get_key (verdict), validation->verdicts[verdict]);
  wf_records_add_texts (records, "table_differences", sentences);
  wf_records_add_text (records, "derived_arch", derived_arch);
  return wf_stream_end_line (stream, error);
}
