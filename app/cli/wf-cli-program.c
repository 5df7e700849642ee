#include "wf-cli-program.h"
#include "wf-cli-relay.h"

#include "driver/wf-injection.h"
#include "trace/wf-trace-client.h"
#include "trace/wf-trace-wire.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_DURATION_S 1e8

static struct
{
  char *directory, *duration, *cupti, *served;
} flags;

const GOptionEntry wf_program_options[] = {
  { "duration", 0, 0, G_OPTION_ARG_FILENAME, &flags.duration,
    "Stop the program after this long: 30, 2.5s or 10m", "TIME" },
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

gboolean
wf_cli_parse_time (const char *flag, const char *text, gint64 *out_ms, GError **error)
{
  static const struct
  {
    const char *suffix;
    double seconds;
  } units[] = { { "", 1 }, { "s", 1 }, { "ms", 1e-3 }, { "m", 60 }, { "min", 60 }, { "h", 3600 } };
  g_autofree char *shown = wf_text_dup_line (text, 40);
  char *end;
  const double number = g_ascii_strtod (shown, &end);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (g_strchug (end), units[i].suffix) == 0 && number > 0
        && number * units[i].seconds <= MAX_DURATION_S)
      {
        *out_ms = MAX ((gint64)(number * units[i].seconds * 1000), 1);
        return TRUE;
      }
  return wf_refuse (error, "%s is “%s”: expected a time such as 30, 2.5s or 10m", flag, shown);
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

/* A run may take hours, so a file that cannot be written is refused before it. */
static gboolean
prepare_output (WfCli *cli, const WfTraceRequest *request, GError **error)
{
  const char *path = cli->output_path;
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;

  if (path == NULL)
    return cli->format == WF_FORMAT_TABLE || cli->format == WF_FORMAT_MARKDOWN
           || wf_refuse (error, "the program keeps stdout, so %s needs -o FILE",
                         wf_format_get_key (cli->format));
  if (cli->format_name == NULL && cli->format == WF_FORMAT_TABLE
      && !g_str_has_suffix (path, ".txt"))
    cli->format = WF_FORMAT_JSON;
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return wf_refuse (error, "cannot write %s: it is a folder", path);
  if (!g_str_equal (path, "-")
      && access (g_file_test (path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) != 0)
    return wf_refuse (error, "cannot write %s: %s", path, g_strerror (errno));
  return wf_cli_protect (cli, request->command, error);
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

static void
on_broken_pipe (int number)
{
}

/* A request's variables hold as if they stood before warpfit in a shell: PATH finds the program,
 * LD_LIBRARY_PATH the driver, and CUDA_VISIBLE_DEVICES holds for the replays too. The loader reads
 * its own only when a program starts, so this one starts again. */
static WfExit
serve_in_environment (const WfProgramJob *self, WfTraceRequest request, GError **error)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_auto (GStrv) argv = NULL;

  wf_trace_server_set_variables (g_steal_pointer (&request.environment));
  argv = wf_trace_request_dup_command (&request, program != NULL ? program : "warpfit",
                                       self->remote_arguments);
  execvp (argv[0], argv);
  return wf_cli_refuse (error, "cannot start %s again: %s", argv[0], g_strerror (errno));
}

/* The server's side of --host, and of the window. What goes wrong here is the client's to say. */
static WfExit
serve (WfProgramJob *self, GError **error)
{
  WfTraceRequest request = { 0 };
  g_autoptr (GPtrArray) strings = wf_trace_request_decode (flags.served, &request, error);
  g_autoptr (WfTrace) trace = wf_trace_new (&request, NULL);
  WfTraceServer server = { { trace, self->cli->catalog, .progress = wf_cli_get_progress () } };
  GError *cause = NULL;

  if (strings == NULL)
    return WF_EXIT_BAD_INPUT;
  if (request.environment[0] != NULL)
    return serve_in_environment (self, request, error);
  /* Unlike an ignored signal, a handled one has its usual effect in the program. */
  signal (SIGPIPE, on_broken_pipe);
  wf_trace_server_init (&server, wf_cli_print);
  self->server = &server;
  if (!self->work (self, &server.recording, &cause))
    {
      g_clear_error (&trace->fault);
      trace->fault = cause;
      trace->end = WF_TRACE_ENDED;
    }
  self->server = NULL;
  wf_trace_server_report (&server);
  return WF_EXIT_DONE;
}

/* It goes to stderr, where it cannot end up among the program's results. */
static void
show (const WfProgramJob *self, const WfReport *report)
{
  const WfCli *cli = self->cli;
  g_autoptr (GString) text = g_string_new (NULL);

  self->show (self, report, cli->output_path == NULL ? cli->format : WF_FORMAT_TABLE, text);
  wf_progress_report (wf_cli_get_progress (), "", 0, 0);
  fprintf (stderr, "\n%s", text->str);
}

static gboolean
save (const WfCli *cli, const WfTrace *trace, const WfReport *report, const GArray *violations,
      GError **error)
{
  /* Ctrl+C has ended the run, and must not also cost its results. */
  g_autoptr (WfOutput) out = wf_output_new (cli->output_path, NULL);

  wf_export_trace (out, trace, report, violations, cli->format);
  return wf_output_finish (out, error);
}

/* A pattern that matches nothing must not cost the run either. */
static WfReport *
judge (const WfCli *cli, const WfTrace *trace)
{
  g_autoptr (WfReport) chosen = wf_report_new (trace->uses, cli->catalog, &cli->report);

  if (chosen->rows->len > 0)
    return g_steal_pointer (&chosen);
  wf_use_list_miss (trace->uses, NULL, 0,
                    "--kernel and --exclude leave no kernel, so all are kept");
  return wf_report_new (trace->uses, cli->catalog,
                        &(WfReportOptions){ WF_NO_TARGET, .remedies = &wf_cli_remedies });
}

static WfExit
present (const WfProgramJob *self, const WfTrace *trace, GError **error)
{
  const WfCli *cli = self->cli;
  g_autoptr (WfReport) report = judge (cli, trace);
  g_autoptr (GArray) violations = cli->is_gate ? wf_cli_check (report, report->warnings) : NULL;
  /* The file comes first, because stderr may be a pipe that nobody reads any more. */
  const gboolean is_saved
      = cli->output_path == NULL || save (cli, trace, report, violations, error);

  show (self, report);
  if (report->warnings->len > 0 || violations != NULL)
    fputc ('\n', stderr);
  wf_cli_say_warnings (cli, report->warnings);
  wf_cli_say_assumptions (cli, report);
  return is_saved ? wf_cli_conclude (cli, violations, report) : WF_EXIT_BAD_INPUT;
}

/* The program's own failure comes before the lack of launches that follows from it. */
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

  if (!has_run && wf_use_list_get_length (trace->uses) == 0)
    return WF_EXIT_BAD_INPUT;
  if (!wf_trace_conclude (trace, &cause))
    return explain_absence (trace, cause, error);
  status = present (self, trace, has_run ? error : &cause);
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
    return serve (self, error);
  if (!parse_request (self, &request, error) || !prepare_output (self->cli, &request, error))
    return WF_EXIT_BAD_INPUT;

  wf_progress_hold (wf_cli_get_progress ());
  status = work_and_present (self, &request, error);
  wf_progress_release (wf_cli_get_progress ());
  return status;
}
