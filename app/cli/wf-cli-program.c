#include "wf-cli-program.h"
#include "wf-cli-present.h"
#include "wf-cli-relay.h"
#include "wf-cli-serve.h"

#include "driver/wf-injection.h"
#include "trace/wf-trace-client.h"

static struct
{
  char *directory, *duration, *cupti, *served;
} flags;

const GOptionEntry wf_program_options[] = {
  { "duration", 0, 0, G_OPTION_ARG_FILENAME, &flags.duration,
    "Stop this long after the first launch: 30, 2.5s or 10m", "TIME" },
  { "directory", 'C', 0, G_OPTION_ARG_FILENAME, &flags.directory,
    "Start the program there, here or on the host", "DIR" },
  { "cupti", 0, 0, G_OPTION_ARG_FILENAME, &flags.cupti,
    "Use this libcupti, or the one in this folder", "PATH" },
  { "serve", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &flags.served },
  G_OPTION_ENTRY_NULL,
};

gboolean
wf_program_is_served (void)
{
  return flags.served != NULL;
}

static gboolean
parse_request (const WfProgramJob *self, WfTraceRequest *request, GError **error)
{
  const WfCli *cli = self->cli;

  *request = (WfTraceRequest){ (const char *const *)(cli->tail != NULL ? cli->tail : cli->paths),
                               flags.directory, flags.cupti };
  if (request->command[0] == NULL || (cli->tail != NULL && cli->paths[0] != NULL))
    return wf_refuse (error,
                      "the program and its arguments come after “--”, as in: warpfit %s "
                      "-o %s.json -- ./app input.dat",
                      self->command->name, self->command->name);
  return flags.duration == NULL
         || wf_cli_parse_time ("--duration", flags.duration, &request->duration_ms, error);
}

static gboolean
record (WfRecording *recording, GError **error)
{
  const WfTrace *trace = recording->trace;
  const WfTraceRequest *given = trace->request;
  g_autofree char *cupti
      = given->cupti != NULL ? g_canonicalize_filename (given->cupti, NULL) : NULL;
  g_autofree char *library = NULL;

  if (!wf_trace_request_check (given, error))
    return FALSE;
  if (cupti != NULL && !g_file_test (cupti, G_FILE_TEST_EXISTS))
    return wf_refuse (error, "--cupti: there is no file or folder %s", cupti);
  library = wf_injection_dup_library (error);
  recording->library = g_intern_string (library);
  if (library == NULL || !wf_injection_check_driver (error))
    return FALSE;
  return wf_recording_run (recording, error)
         && (trace->n_launching > 0 || trace->fault != NULL || wf_injection_check_gpu (error));
}

static gboolean
relay_signals (WfRecording *recording, GPid pid)
{
  wf_relay_pass_on (pid);
  return TRUE;
}

gboolean
wf_program_record (const WfProgramJob *self, WfRecording *recording, GError **error)
{
  gboolean has_run;

  if (self->server != NULL)
    return record (recording, error);
  recording->attend = relay_signals;
  wf_relay_start ();
  has_run = record (recording, error);
  wf_relay_stop ();
  if (self->goes_on)
    wf_cli_handle_signals ();
  if (wf_relay_was_interrupted ())
    recording->trace->end = WF_TRACE_INTERRUPTED;
  return has_run;
}

static gboolean
work_here (const WfProgramJob *self, WfTrace *trace, GError **error)
{
  WfRecording recording = { trace, self->cli->catalog };

  return self->work (self, &recording, error);
}

static gboolean
print_output (WfTraceClient *client, const char *bytes, gsize length)
{
  return wf_cli_print (bytes, length);
}

static void
say_notice (WfTraceClient *client, const char *text)
{
  wf_cli_say ("%s", text);
}

static gboolean
work_there (const WfProgramJob *self, WfTrace *trace, GError **error)
{
  WfTraceClient client
      = { &self->cli->host,       self->remote_arguments, self->goes_on, self->cli->catalog,
          wf_cli_get_progress (), print_output,           say_notice };
  const gboolean has_run = wf_trace_client_run (&client, trace, error);

  if (!wf_progress_check (client.progress, NULL) && (!self->goes_on || trace->end == WF_TRACE_CUT))
    trace->end = WF_TRACE_INTERRUPTED;
  return has_run;
}

/* Reports a trace without launches, and takes @cause. If the program failed, that is reported
 * instead, as it explains why nothing was launched. */
static WfExit
explain_absence (const WfTrace *trace, GError *cause, GError **error)
{
  g_autofree char *ending = wf_trace_dup_ending (trace);
  g_autoptr (GError) owned = cause;

  if (trace->fault != NULL || cause->code != WF_ERROR_INPUT
      || !(wf_trace_has_failed (trace) || trace->end == WF_TRACE_INTERRUPTED))
    {
      g_propagate_error (error, g_steal_pointer (&owned));
      return WF_EXIT_BAD_INPUT;
    }
  if (trace->end == WF_TRACE_INTERRUPTED)
    {
      wf_cli_say_error (cause);
      return WF_EXIT_INTERRUPTED;
    }
  wf_cli_say ("the program %s, and no launch was recorded", ending);
  return WF_EXIT_CHECK_FAILED;
}

static WfExit
work_and_present (const WfProgramJob *self, const WfTraceRequest *request, GError **error)
{
  const WfCli *cli = self->cli;
  g_autoptr (WfTrace) trace = wf_trace_new (request, cli->host.name);
  const gboolean has_run = (cli->host.name != NULL ? work_there : work_here) (self, trace, error);
  GError *cause = NULL;
  WfExit status;

  if (!has_run && wf_launch_list_get_length (trace->launches) == 0)
    return WF_EXIT_BAD_INPUT;
  if (!wf_trace_conclude (trace, &cause))
    return explain_absence (trace, cause, error);
  status = wf_program_present (self, trace, has_run ? error : &cause);
  if (cause != NULL)
    wf_cli_say_error (cause);
  g_clear_error (&cause);
  if (self->is_from_record)
    return status;
  if (trace->end == WF_TRACE_INTERRUPTED)
    return WF_EXIT_INTERRUPTED;
  return wf_trace_has_failed (trace) ? WF_EXIT_CHECK_FAILED : status;
}

WfExit
wf_program_job_run (WfProgramJob *self, GError **error)
{
  WfTraceRequest request;
  WfExit status;

  if (flags.served != NULL)
    return wf_program_serve (self, flags.served, error);
  if (!parse_request (self, &request, error)
      || !wf_program_prepare_output (self->cli, &request, error))
    return WF_EXIT_BAD_INPUT;

  wf_progress_hold (wf_cli_get_progress ());
  status = work_and_present (self, &request, error);
  wf_progress_release (wf_cli_get_progress ());
  return status;
}
