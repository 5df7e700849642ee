#include "trace/wf-trace-server.h"

#include "advice/wf-row-record.h"
#include "base/wf-file.h"
#include "trace/wf-trace-wire.h"

#define BEAT_US 500000

/* The least time between two updates of a running tuning. It grows with the trace, because the
 * client copies every launch for each update. */
#define STEP_US 100000
#define STEP_US_PER_LAUNCH 50

/* A large trace is sent less often, so that it takes a tenth of our time and 256 KB/s at most. */
#define REST_FACTOR 9
#define US_PER_BYTE 4

static void
send_text (WfTraceServer *self, const GString *text)
{
  self->is_deserted = self->is_deserted || !self->send (text->str, text->len);
}

static void
take_output (WfRecording *recording, const char *bytes, gsize length)
{
  g_autofree char *encoded = g_base64_encode ((const guchar *)bytes, length);
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line, WF_WIRE_START " \"output\", \"bytes\": \"%s\"}\n", encoded);
  send_text ((WfTraceServer *)recording, line);
}

static void
add_launch (WfRecords *records, const char *kind, const WfLaunchList *launches, guint index)
{
  const WfLaunch *launch = wf_launch_list_get (launches, index);

  wf_records_add_text (records, WF_WIRE_KEY, kind);
  wf_records_add_count (records, "index", index);
  wf_records_add_count (records, "stage", launch->tuning != NULL ? launch->tuning->stage : 0);
  wf_records_add_launch (records, launch);
  wf_records_end (records);
}

/* Returns the number of bytes. */
static gsize
send_trace (WfTraceServer *self)
{
  const WfTrace *trace = self->recording.trace;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, lines);

  for (guint i = 0; i < wf_launch_list_get_length (trace->launches); i++)
    add_launch (records, "use", trace->launches, i);
  wf_records_add_text (records, WF_WIRE_KEY, "state");
  wf_trace_add_state (trace, records);
  wf_records_end (records);
  send_text (self, lines);
  return lines->len;
}

/* Only a write shows whether the client is still there, so an empty line is sent when no report is
 * due. */
static gboolean
attend (WfRecording *recording, GPid pid)
{
  WfTraceServer *self = (WfTraceServer *)recording;
  const gint64 now_us = g_get_monotonic_time ();

  if (now_us >= self->beat_us && now_us >= self->report_us)
    {
      gint64 n_bytes;

      wf_recording_update (recording);
      n_bytes = (gint64)send_trace (self);
      self->report_us
          = now_us + MAX (REST_FACTOR * (g_get_monotonic_time () - now_us), US_PER_BYTE * n_bytes);
    }
  else if (now_us >= self->beat_us)
    send_text (self, &(GString){ (char *)"\n", 1 });
  if (now_us >= self->beat_us)
    self->beat_us = now_us + BEAT_US;
  return !self->is_deserted && wf_progress_check (recording->progress, NULL);
}

static gboolean
append_variable (const GMatchInfo *match, GString *text, gpointer unused)
{
  g_autofree char *name = g_match_info_fetch (match, 1);
  const char *value = g_str_equal (name, "$") ? "$" : g_getenv (name);

  g_string_append (text, value != NULL ? value : "");
  return FALSE;
}

void
wf_trace_server_set_variables (const char *const *items)
{
  g_autoptr (GRegex) variable
      = g_regex_new ("\\$(?|(\\w+|\\$)|\\{(\\w+)\\})", G_REGEX_RAW, 0, NULL);

  for (; *items != NULL; items++)
    {
      g_auto (GStrv) parts = g_strsplit (*items, "=", 2);
      g_autofree char *at_home = wf_path_dup_expanded (parts[1]);
      g_autofree char *value
          = g_regex_replace_eval (variable, at_home, -1, 0, 0, append_variable, NULL, NULL);

      g_setenv (parts[0], value, TRUE);
    }
}

void
wf_trace_server_init (WfTraceServer *self, gboolean (*send) (const char *bytes, gsize length))
{
  self->recording.attend = attend;
  self->recording.take_output = take_output;
  self->send = send;
}

void
wf_trace_server_report (WfTraceServer *self)
{
  send_trace (self);
}

static void
send_news (WfTraceServer *self, const char *kind, const char *text, gsize done, gsize total)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, line);

  wf_records_add_text (records, WF_WIRE_KEY, kind);
  wf_records_add_text (records, "text", text);
  wf_records_add_count (records, "done", (gint64)done);
  wf_records_add_count (records, "total", (gint64)total);
  wf_records_end (records);
  send_text (self, line);
}

void
wf_trace_server_say (WfTraceServer *self, const char *text)
{
  send_news (self, "notice", text, 0, 0);
}

static void
send_running_tuning (WfTraceServer *self)
{
  const WfLaunchList *launches = self->recording.trace->launches;
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, line);

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    if (wf_launch_list_get (launches, i)->tuning != NULL
        && wf_launch_list_get (launches, i)->tuning->stage == WF_STAGE_RUNNING)
      add_launch (records, "revision", launches, i);
  send_text (self, line);
  self->step_us = g_get_monotonic_time () + STEP_US
                  + STEP_US_PER_LAUNCH * (gint64)wf_launch_list_get_length (launches);
}

void
wf_trace_server_step (WfTraceServer *self, const char *step, gsize done, gsize total)
{
  send_news (self, "step", step, done, total);
  if (g_get_monotonic_time () >= self->step_us)
    send_running_tuning (self);
}
