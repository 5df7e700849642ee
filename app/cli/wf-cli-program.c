#include "wf-cli-program.h"
#include "wf-cli-ranks.h"
#include "wf-cli-relay.h"

#include "base/wf-parse.h"
#include "driver/wf-injection.h"
#include "trace/wf-trace-job.h"
#include "tune/source/wf-source-tuner.h"

static struct
{
  char *directory, *duration, *cupti, *rank;
} flags;

static const WfCli *running; /* NULL in a server. */

const GOptionEntry wf_program_options[] = {
  { "duration", 0, 0, G_OPTION_ARG_FILENAME, &flags.duration,
    "Stop this long after the first launch: 30, 2.5s or 10m", "TIME" },
  { "directory", 'C', 0, G_OPTION_ARG_FILENAME, &flags.directory,
    "Start the program there, here or on the host", "DIR" },
  { "cupti", 0, 0, G_OPTION_ARG_FILENAME, &flags.cupti,
    "Use this libcupti, or the one in this folder", "PATH" },
  { "rank", 0, 0, G_OPTION_ARG_FILENAME, &flags.rank,
    "Under mpirun or srun, work on this rank alone", "N" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_request (const WfCli *cli, const WfTuneOptions *tuning, WfTraceRequest *request,
               GError **error)
{
  const char *name = tuning != NULL ? "tune" : "trace";

  *request = (WfTraceRequest){ (const char *const *)(cli->tail != NULL ? cli->tail : cli->paths),
                               flags.directory, flags.cupti };
  if (request->command[0] == NULL
      || (cli->tail != NULL && cli->paths[0] != NULL && cli->format != WF_FORMAT_PATCH))
    return wf_refuse (error,
                      "the program and its arguments come after “--”, as in: warpfit %s "
                      "-o %s.json -- ./app input.dat",
                      name, name);
  if (flags.duration != NULL && tuning != NULL && tuning->build_command != NULL)
    return wf_refuse (
        error, "--build compares the results of whole runs, so it takes no --duration. Give the "
               "program a shorter input");
  return flags.duration == NULL
         || wf_parse_duration ("--duration", flags.duration, &request->duration_ms, error);
}

/* A run may take hours, so a file that cannot be written is refused before the run starts. */
static gboolean
prepare_output (WfCli *cli, const WfTraceRequest *request, GError **error)
{
  const char *path = cli->output_path;

  if (path == NULL)
    return cli->format == WF_FORMAT_TABLE || cli->format == WF_FORMAT_MARKDOWN
           || wf_refuse (error, "the program keeps stdout, so %s needs -o FILE",
                         wf_format_get_key (cli->format));
  if (cli->format_name == NULL && cli->format == WF_FORMAT_TABLE
      && !g_str_has_suffix (path, ".txt"))
    cli->format = WF_FORMAT_JSON;
  return wf_overwrite_check (path, WF_EXPORT_OTHER, cli->format, wf_cli_just_stdin, error)
         && wf_overwrite_check_program (path, request->command, request->directory, error)
         && wf_output_check (path, wf_cli_get_progress (), error);
}

static gboolean
check_and_record (WfRecording *recording, GError **error)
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
attend (WfRecording *recording, GPid pid)
{
  wf_relay_pass_on (pid);
  if (running != NULL && running->place.saves_unfinished)
    wf_cli_save_unfinished (running, recording);
  return TRUE;
}

/* A server's recording already has an `attend`, and its program is stopped by the client. */
static gboolean
record (WfRecording *recording, GError **error)
{
  gboolean has_run;

  if (recording->attend != NULL)
    return check_and_record (recording, error);
  recording->attend = attend;
  wf_relay_start ();
  has_run = check_and_record (recording, error);
  wf_relay_stop ();
  /* A tuning goes on after the program, and Ctrl+C must then cancel it. */
  if (recording->observer != NULL)
    wf_cli_handle_signals ();
  if (wf_relay_was_interrupted ())
    recording->trace->end = WF_TRACE_INTERRUPTED;
  return has_run;
}

static void
warn (const char *what, const GError *cause)
{
  wf_cli_say ("warning: %s: %s", what, cause->message);
}

gboolean
wf_program_work (WfRecording *recording, const WfTuneOptions *tuning,
                 void (*announce) (WfTuner *tuner, const char *text), GError **error)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  const char *const replay_command[] = { program, "tune", "--replay", "--", NULL };
  WfTuneJob job = {
    { tuning, recording->catalog, wf_cli_get_progress (), replay_command, announce },
    wf_injection_check_driver,
    wf_injection_check_gpu,
    wf_injection_check_no_mps,
    record,
    wf_injection_dup_library,
    warn,
  };

  if (tuning == NULL)
    return record (recording, error);
  return (tuning->build_command != NULL ? wf_source_tuner_run : wf_tune_job_run) (&job, recording,
                                                                                  error);
}

static void
say_step (WfTuner *tuner, const char *text)
{
  wf_cli_say ("%s", text);
}

static gboolean
work_here_or_there (const WfCli *cli, const WfTuneOptions *tuning, WfTrace *trace, GError **error)
{
  WfJobClient client = wf_cli_make_client (cli);
  json_t *job;

  if (cli->host.name == NULL)
    return wf_program_work (&(WfRecording){ trace, cli->catalog }, tuning, say_step, error);
  job = wf_trace_job_new (trace->request, NULL);
  if (tuning != NULL)
    wf_tune_job_add_options (job, tuning);
  return wf_trace_job_run (job, NULL, &client, trace, cli->catalog, NULL, error);
}

static WfExit
work_and_present (const WfCli *cli, WfTrace *trace, const WfTuneOptions *tuning,
                  const WfPresenter *presenter, GError **error)
{
  const gboolean has_run = work_here_or_there (cli, tuning, trace, error);
  g_autoptr (GError) cause = NULL;
  WfExit status = WF_EXIT_BAD_INPUT;

  if (!has_run && wf_launch_list_get_length (trace->launches) == 0)
    return status;
  if (wf_trace_conclude (trace, &cause))
    status = wf_cli_present (cli, trace, presenter, has_run ? error : &cause);
  else if (cli->place.part == WF_PART_EVERY_RANK && wf_trace_is_idle (trace))
    return wf_cli_present_idle_rank (cli, trace, cause, error);
  else if (cli->place.part == WF_PART_CHOSEN && wf_trace_is_idle (trace))
    return wf_cli_refuse (error, "%s. Choose another rank with --rank", cause->message);
  /* Without launches, how the program ended counts only if nothing else went wrong. */
  else if (trace->fault != NULL || cause->code != WF_ERROR_INPUT)
    g_propagate_error (error, g_steal_pointer (&cause));
  if (cause != NULL)
    wf_cli_say_error (cause);
  /* With kept captures no program ran now, so how it once ended does not matter. */
  if (tuning != NULL && tuning->is_kept)
    return status;
  if (trace->end == WF_TRACE_INTERRUPTED)
    return WF_EXIT_INTERRUPTED;
  return wf_trace_has_failed (trace) ? WF_EXIT_CHECK_FAILED : status;
}

WfExit
wf_program_run (WfCli *cli, WfTuneOptions *tuning, const WfPresenter *presenter, GError **error)
{
  g_autoptr (WfTrace) trace = NULL;
  WfTraceRequest request;
  WfExit status;

  if (!wf_cli_find_place (cli, flags.rank, tuning, error)
      || !parse_request (cli, tuning, &request, error))
    return WF_EXIT_BAD_INPUT;
  if (cli->place.part == WF_PART_BYSTANDER)
    {
      if (tuning == NULL || !tuning->is_kept)
        wf_cli_run_plainly (&request, error);
      return WF_EXIT_DONE;
    }
  if ((presenter->prepare != NULL && !presenter->prepare (cli, error))
      || !prepare_output (cli, &request, error))
    return WF_EXIT_BAD_INPUT;

  running = cli;
  trace = wf_trace_new (&request, cli->host.name);
  /* A tuning gets no rank, so that it can be read beside the traces of all of them. */
  trace->rank = tuning == NULL ? cli->place.rank : WF_NO_RANK;
  wf_progress_hold (wf_cli_get_progress ());
  status = work_and_present (cli, trace, tuning, presenter, error);
  if (trace->end == WF_TRACE_TIME_UP || (trace->end == WF_TRACE_ENDED && status != WF_EXIT_DONE))
    wf_cli_await_peers (cli);
  wf_progress_release (wf_cli_get_progress ());
  return status;
}
