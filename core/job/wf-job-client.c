#include "job/wf-job-client.h"

#include "base/wf-error.h"
#include "base/wf-process.h"
#include "base/wf-text.h"

#include <errno.h>
#include <string.h>

/* The seconds that a server on this machine gets to stop and send what it has. One that runs the
 * user's program gives that ten of them. ssh is ended at once, and its server then stops at the
 * next line that it cannot write. */
#define GRACE_S 3
#define PROGRAM_GRACE_S 15

#define VERSION_LEAD "warpfit "

typedef struct
{
  WfProcess process;
  WfJobClient *client;
  WfJobCall *call;
  char version[32]; /* The server's, or empty until it has told. */
  gboolean has_header, has_summary;
  GError *failure; /* From the summary. */
} Stream;

static const char *
get_server_name (const WfJobClient *self)
{
  return self->host.name != NULL ? self->host.name : "warpfit";
}

static gboolean
refuse_version (const Stream *self, GError **error)
{
  const WfHost *host = &self->client->host;

  wf_unavailable (
      error,
      "%s %s %swarpfit %s, and this is " WF_VERSION ". Both ends must be the same "
      "version: install this one there",
      host->name != NULL ? host->name : host->program, host->name != NULL ? "has" : "is",
      g_str_equal (self->version, WF_VERSION) ? "an older build of " : "", self->version);
  return host->name != NULL && wf_error_suggest (error, WF_REMEDY_LOCATE_PROGRAM);
}

static gboolean
take_output (WfJobClient *client, WfMembers values, GError **error)
{
  const char *encoded = wf_members_get_text (values, "bytes");
  gsize length;
  g_autofree guchar *bytes = g_base64_decode (encoded != NULL ? encoded : "", &length);

  if (client->print (client, (const char *)bytes, length))
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write the program's output: %s",
               g_strerror (errno));
  return FALSE;
}

static gboolean
take_event (Stream *self, const WfJobEvent *event, GError **error)
{
  const WfMembers values = WF_MEMBERS (event->values);
  const char *text = wf_members_get_text (values, "text");

  /* A server that restarts itself in a new environment sends the header again. */
  if (g_str_equal (event->name, "header"))
    {
      wf_members_copy_line (values, "version", self->version, sizeof self->version);
      self->has_header = TRUE;
      return g_str_equal (self->version, WF_VERSION) || refuse_version (self, error);
    }
  if (!self->has_header)
    return wf_refuse (error, "the header is missing");
  if (g_str_equal (event->name, "output"))
    return take_output (self->client, values, error);
  if (g_str_equal (event->name, "notice") && text != NULL)
    self->client->say (self->client, text);
  else if (g_str_equal (event->name, "progress") && text != NULL)
    wf_progress_report (self->client->progress, text, MAX (wf_members_get_int (values, "done"), 0),
                        MAX (wf_members_get_int (values, "total"), 0));
  else if (g_str_equal (event->name, "summary"))
    {
      self->has_summary = TRUE;
      self->failure = wf_job_read_error (values, self->client->host.name);
    }
  else
    return self->call->take (self->call, event, error);
  return TRUE;
}

/* Keeps the version if @line ends as the answer to --version does. */
static void
note_version (Stream *self, const char *line)
{
  const char *lead = g_strrstr (line, VERSION_LEAD);
  const char *version = lead != NULL ? lead + strlen (VERSION_LEAD) : "";

  if (!self->has_header && *version != '\0' && version[strspn (version, G_CSET_DIGITS ".")] == '\0')
    g_strlcpy (self->version, version, sizeof self->version);
}

/* A login shell may print lines of its own, and text without a line end before the header. */
static gboolean
on_line (WfProcess *process, const char *line, GError **error)
{
  Stream *self = (Stream *)process;
  const char *start = strstr (line, WF_JOB_EVENT_PREFIX);
  const char *name = start != NULL ? start + strlen (WF_JOB_EVENT_PREFIX) : "";
  const char *end = name + strspn (name, G_CSET_a_2_z);
  g_autofree char *event = g_strndup (name, end - name);
  g_autoptr (json_t) values = NULL;

  if (end == name || !g_str_has_prefix (end, " {") || self->has_summary)
    {
      note_version (self, line);
      return TRUE;
    }
  values = wf_json_parse_object (end, strlen (end), error);
  return values != NULL && take_event (self, &(WfJobEvent){ event, values, end + 1 }, error);
}

static void
on_errors (WfProcess *process, const char *bytes, gsize length)
{
  WfJobClient *client = ((const Stream *)process)->client;

  client->print (client, bytes, length);
}

/* Says why the server could not be run, or was stopped, and takes @cause. */
static gboolean
explain_error (const WfJobClient *self, GError *cause, GError **error)
{
  g_autoptr (GError) owned = cause;

  /* An answer that cannot be read is the server's fault, and not the user's. */
  if (g_error_matches (cause, WF_ERROR, WF_ERROR_INPUT))
    return wf_unavailable (error, "the answer from %s cannot be read: %s", get_server_name (self),
                           cause->message);
  if (cause->domain != WF_ERROR && self->host.name != NULL)
    return wf_unavailable (error, "reaching a host needs the ssh program: %s", cause->message);
  return wf_propagate (error, &owned);
}

/* Says why the stream has no summary. */
static gboolean
explain_cut (const Stream *self, const WfProcessOutcome *outcome, GError **error)
{
  if (!self->has_header && *self->version != '\0' && outcome->exit_status == 0)
    return refuse_version (self, error);
  if (self->client->host.name != NULL)
    return wf_host_explain (&self->client->host, outcome->exit_status, error);
  if (outcome->signal != 0)
    return wf_unavailable (error, "warpfit crashed: %s", g_strsignal (outcome->signal));
  return wf_unavailable (error, "warpfit ended with status %d before its answer was complete",
                         outcome->exit_status);
}

static gboolean
run_server (Stream *self, GError **error)
{
  const WfJobClient *client = self->client;
  g_auto (WfProcessOutcome) outcome = { 0 };
  GError *cause = NULL;

  if (!wf_process_run (&self->process, client->progress, &outcome, &cause))
    return explain_error (client, cause, error);
  if (outcome.fell_silent)
    return wf_unavailable (error, "%s gave no answer for %s and was stopped",
                           get_server_name (client), WF_PLURAL (client->timeout_s, "second"));
  /* Ctrl+C ends ssh as well, so a cancellation is reported before the connection is blamed. */
  if (!self->has_summary)
    return wf_progress_check (client->progress, error) && explain_cut (self, &outcome, error);
  return wf_propagate (error, &self->failure);
}

gboolean
wf_job_client_run (WfJobClient *self, WfJobCall *call, json_t *request, GError **error)
{
  g_autoptr (json_t) owned = request;
  g_autofree char *word = wf_job_request_encode (owned);
  g_auto (GStrv) argv = wf_host_dup_command (
      &self->host, (const char *const[]){ "--version", WF_JOB_FLAG, word, NULL });
  Stream stream = { { (const char *const *)argv, .input = call->input,
                      .errors = self->is_detached ? WF_ERRORS_KEPT : WF_ERRORS_SHARED,
                      .keeps_stdin = call->runs_program && !self->is_detached, .on_line = on_line,
                      .on_errors = on_errors, .silence_s = self->timeout_s },
                    self,
                    call };
  gboolean is_done;

  if (self->host.name == NULL)
    stream.process.grace_s = call->runs_program ? PROGRAM_GRACE_S : GRACE_S;
  is_done = wf_host_check (&self->host, error) && run_server (&stream, error);
  g_clear_error (&stream.failure);
  return is_done;
}
