#include "trace/wf-trace-client.h"

#include "base/wf-error.h"
#include "input/table/wf-report-json.h"
#include "trace/wf-trace-wire.h"

#include <errno.h>
#include <string.h>

/* The seconds that a server gets to stop. It gives its program ten, and then has to send what it
 * recorded. */
#define GRACE_S 15

typedef struct
{
  WfProcess process;
  WfTraceClient *client;
  WfTrace *trace;
  WfLaunchList *arriving;
} Call;

static gboolean
take_output (const Call *self, WfMembers line, GError **error)
{
  const char *encoded = wf_members_get_text (line, "bytes");
  gsize length;
  g_autofree guchar *bytes = g_base64_decode (encoded != NULL ? encoded : "", &length);

  if (self->client->print (self->client, (const char *)bytes, length))
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write the program's output: %s",
               g_strerror (errno));
  return FALSE;
}

static void
adopt_launches (Call *self)
{
  wf_launch_list_unref (self->trace->launches);
  self->trace->launches = self->arriving;
  self->arriving = wf_launch_list_new ();
  if (self->client->update != NULL)
    self->client->update (self->client, self->trace);
}

static gboolean
take_state (Call *self, WfMembers line, GError **error)
{
  if (!wf_trace_read_state (self->trace, line, self->client->catalog, error))
    return FALSE;
  adopt_launches (self);
  return TRUE;
}

static gboolean
take_launch (const Call *self, WfMembers line, GError **error)
{
  const WfLaunch *launch;

  if (!wf_json_add_launch (line, self->arriving, error))
    return FALSE;
  launch = wf_launch_list_get (self->arriving, wf_launch_list_get_length (self->arriving) - 1);
  if (launch->tuning != NULL)
    ((WfTuning *)launch->tuning)->stage
        = CLAMP (wf_members_get_int (line, "stage"), WF_STAGE_ENDED, WF_STAGE_RUNNING);
  return TRUE;
}

static gboolean
take_revision (Call *self, WfMembers line, GError **error)
{
  const WfLaunchList *launches = self->trace->launches;
  const gint64 index = wf_members_get_count (line, "index");

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    if (i != index)
      wf_launch_list_add (self->arriving, wf_launch_list_get (launches, i));
    else if (!take_launch (self, line, error))
      return FALSE;
  adopt_launches (self);
  return TRUE;
}

static gboolean
take_news (const Call *self, WfMembers line, gboolean is_step)
{
  const char *text = wf_members_get_text (line, "text");

  if (text != NULL && is_step)
    wf_progress_report (self->client->progress, text, MAX (wf_members_get_int (line, "done"), 0),
                        MAX (wf_members_get_int (line, "total"), 0));
  else if (text != NULL)
    self->client->say (self->client, text);
  return TRUE;
}

/* Lines without WF_WIRE_START, and any text before it, come from the login shell and are
 * ignored. */
static gboolean
on_line (WfProcess *process, const char *text, GError **error)
{
  Call *self = (Call *)process;
  const char *start = strstr (text, WF_WIRE_START), *kind;
  g_autoptr (json_t) line
      = start != NULL ? wf_json_parse_object (start, strlen (start), error) : NULL;

  if (line == NULL)
    return start == NULL;
  kind = wf_members_get_text (WF_MEMBERS (line), WF_WIRE_KEY);
  if (g_strcmp0 (kind, "output") == 0)
    return take_output (self, WF_MEMBERS (line), error);
  if (g_strcmp0 (kind, "use") == 0)
    return take_launch (self, WF_MEMBERS (line), error);
  if (g_strcmp0 (kind, "revision") == 0)
    return take_revision (self, WF_MEMBERS (line), error);
  if (g_strcmp0 (kind, "step") == 0 || g_strcmp0 (kind, "notice") == 0)
    return take_news (self, WF_MEMBERS (line), g_str_equal (kind, "step"));
  return take_state (self, WF_MEMBERS (line), error);
}

static void
on_errors (WfProcess *process, const char *bytes, gsize length)
{
  WfTraceClient *client = ((const Call *)process)->client;

  client->print (client, bytes, length);
}

static gboolean
run_here (Call *self, WfProcessOutcome *out, GError **error)
{
  g_auto (GStrv) argv = wf_trace_request_dup_command (
      self->trace->request, self->client->host->program, self->client->arguments);

  self->process.argv = (const char *const *)argv;
  self->process.grace_s = GRACE_S;
  return wf_process_run (&self->process, self->client->progress, out, error);
}

static gboolean
run_on_host (Call *self, WfProcessOutcome *out, GError **error)
{
  const WfTraceClient *client = self->client;
  g_autofree char *request = wf_trace_request_encode (self->trace->request);
  g_autofree char *arguments = g_strconcat (client->arguments, " --serve=", request, NULL);

  return wf_host_run (client->host, arguments, &self->process, client->progress, out, error);
}

static gboolean
explain_cut (const WfTraceClient *self, const WfProcessOutcome *outcome, GError **error)
{
  if (self->host->name != NULL)
    return wf_host_explain (self->host, outcome->exit_status, self->progress, error);
  if (outcome->signal != 0)
    return wf_unavailable (error, "warpfit crashed: %s", g_strsignal (outcome->signal));
  return wf_unavailable (error, "warpfit ended with status %d before its answer was complete",
                         outcome->exit_status);
}

gboolean
wf_trace_client_run (WfTraceClient *self, WfTrace *trace, GError **error)
{
  Call call = { { .errors = self->is_detached ? WF_ERRORS_KEPT : WF_ERRORS_SHARED,
                  .keeps_stdin = !self->is_detached,
                  .on_line = on_line,
                  .on_errors = on_errors },
                self,
                trace,
                wf_launch_list_new () };
  g_auto (WfProcessOutcome) outcome = { 0 };
  const gboolean has_run
      = (self->host->name != NULL ? run_on_host : run_here) (&call, &outcome, error);

  wf_launch_list_unref (call.arriving);
  return has_run
         && ((trace->end != WF_TRACE_CUT && (!self->goes_on || outcome.exit_status == 0))
             || explain_cut (self, &outcome, error));
}
