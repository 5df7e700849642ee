#include "run/wf-stream.h"

#include <string.h>

void
wf_stream_clear (WfStream *self)
{
  if (self->records == NULL)
    return;
  g_clear_pointer (&self->records, wf_records_free);
  g_string_free (g_steal_pointer (&self->line), TRUE);
}

gboolean
wf_stream_put (WfStream *self, const char *line, GError **error)
{
  const WfRun *run = self->run;
  const WfRunState before = run->state;

  if (!wf_run_feed (self->run, line, error))
    return FALSE;
  if (run->state == WF_RUN_EMPTY || strchr (line, '{') == NULL)
    return TRUE;
  if (before == WF_RUN_EMPTY)
    self->opened_us = g_get_monotonic_time ();
  if (self->echo != NULL && !self->echo (strchr (line, '{'), error))
    return FALSE;

  if (run->expected != 0)
    {
      const gsize total = MAX (run->expected, 0);

      wf_progress_report (self->progress, self->step,
                          run->summary != NULL ? total : wf_run_get_n_rows (run), total);
    }
  return TRUE;
}

WfRecords *
wf_stream_begin_row (WfStream *self)
{
  if (self->records == NULL)
    {
      self->line = g_string_new (NULL);
      self->records = wf_records_new (WF_RECORDS_JSON_LINES, self->line);
    }
  g_string_truncate (self->line, 0);
  return self->records;
}

WfRecords *
wf_stream_begin_header (WfStream *self)
{
  WfRecords *records = wf_stream_begin_row (self);

  wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (records, "version", WF_VERSION);
  return records;
}

WfRecords *
wf_stream_begin_summary (WfStream *self, gboolean is_finished)
{
  WfRecords *records = wf_stream_begin_row (self);
  const guint n_rows = wf_run_get_n_rows (self->run);
  const gint64 elapsed_us = g_get_monotonic_time () - self->opened_us;

  wf_records_add_text (records, "summary",
                       is_finished && n_rows >= self->run->expected ? "complete" : "stopped");
  wf_records_add_number (records, "seconds", (double)elapsed_us / G_USEC_PER_SEC, 2);
  if (self->run->expected == WF_UNKNOWN)
    wf_records_add_count (records, "rows", n_rows);
  return records;
}

gboolean
wf_stream_end_line (WfStream *self, GError **error)
{
  wf_records_end (self->records);
  return wf_stream_put (self, g_strchomp (self->line->str), error);
}

gboolean
wf_stream_is_open (const WfStream *self)
{
  return self->run->header != NULL && self->run->summary == NULL;
}
