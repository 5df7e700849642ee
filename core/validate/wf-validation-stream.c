#include "validate/wf-validation-stream.h"

#include "validate/wf-measure-private.h"

#include <string.h>

gboolean
wf_stream_put (WfStream *self, const char *line, GError **error)
{
  const WfResults *results = self->results;
  const WfResultsState before = results->state;

  if (!wf_results_feed (self->results, line, error))
    return FALSE;
  if (results->state == WF_RESULTS_EMPTY || strchr (line, '{') == NULL)
    return TRUE;

  if (before == WF_RESULTS_EMPTY)
    self->opened_us = g_get_monotonic_time ();
  if (self->echo != NULL && !self->echo (strchr (line, '{'), error))
    return FALSE;
  if (results->expected > 0)
    wf_progress_report (self->progress, results->mode == WF_MODE_LATENCY ? "Timing" : "Launching",
                        results->source->closed ? results->expected : wf_results_get_done (results),
                        results->expected);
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

/* Frees @line. */
static gboolean
end_line (WfStream *self, Line line, GError **error)
{
  g_autoptr (GString) text = line.text;
  g_autoptr (WfRecords) records = line.records;

  wf_records_end (records);
  return wf_stream_put (self, g_strchomp (text->str), error);
}

gboolean
wf_stream_open (WfStream *self, WfMode mode, const WfDevice *device, int seed, guint expected,
                GError **error)
{
  const WfResults opening = {
    .mode = mode, .device = *device, .version = WF_VERSION, .expected = expected, .seed = seed
  };
  const Line line = begin_line ();

  wf_results_add_opening (&opening, line.records);
  return end_line (self, line, error);
}

gboolean
wf_stream_add_measurement (WfStream *self, const WfRow *row, const WfMeasurement *measurement,
                           GError **error)
{
  const Line line = begin_line ();

  wf_records_add_row (line.records, row);
  wf_measurement_add_to (measurement, line.records);
  return end_line (self, line, error);
}

gboolean
wf_stream_add_point (WfStream *self, const WfLatencyPoint *point, GError **error)
{
  const Line line = begin_line ();

  wf_latency_point_add_to (point, line.records);
  return end_line (self, line, error);
}

gboolean
wf_stream_close (WfStream *self, GPtrArray *differences, const char *derived_arch, GError **error)
{
  WfResults closing = *self->results;
  Line line;

  if (closing.state != WF_RESULTS_OPEN || closing.source->closed)
    return TRUE;

  closing.state = wf_results_get_done (&closing) == closing.expected ? WF_RESULTS_COMPLETE
                                                                     : WF_RESULTS_STOPPED;
  closing.seconds = (double)(g_get_monotonic_time () - self->opened_us) / G_USEC_PER_SEC;
  closing.differences = differences != NULL ? differences : closing.differences;
  closing.derived_arch = (char *)derived_arch;
  line = begin_line ();
  wf_results_add_closing (&closing, line.records);
  return end_line (self, line, error);
}
