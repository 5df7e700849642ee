#include "wf-cli-program.h"

#include "capture/wf-capturer.h"
#include "driver/wf-injection.h"
#include "replay/wf-cuda-backend.h"
#include "replay/wf-replayer.h"
#include "tune/wf-tuner.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* With a much larger tolerance, numbers of opposite signs would count as close. */
#define MAX_TOLERANCE 0.5

static struct
{
  char *top, *budget, *tolerance, *keep, *plan;
  gboolean reruns, replays;
} flags;

typedef struct
{
  WfProgramJob job;
  WfTuneOptions options;
  const char *lack; /* Why nothing was tuned, or NULL. */
} Job;

/* The job is global because a WfProgress callback has no user data. A process runs only one. */
static Job current;

static gboolean
parse_tolerance (const char *text, double *out, GError **error)
{
  g_autofree char *shown = wf_text_dup_line (text, 40);
  char *end;

  *out = g_ascii_strtod (shown, &end);
  if (end != shown && g_str_equal (end, "%"))
    *out /= 100;
  return (end != shown && (*end == '\0' || g_str_equal (end, "%")) && *out >= 0
          && *out <= MAX_TOLERANCE)
         || wf_refuse (error,
                       "--tolerance is “%s”: expected a relative difference from 0 to 0.5, such as "
                       "1e-5",
                       shown);
}

/* Whether the argument is a folder of kept captures, which is given alone and without "--". With
 * --host the folder cannot be checked from here, so such an argument is taken to be one. */
static gboolean
names_capture (const WfCli *cli)
{
  return cli->tail == NULL && g_strv_length (cli->paths) == 1
         && (cli->host.name != NULL || g_file_test (cli->paths[0], G_FILE_TEST_IS_DIR));
}

static gboolean
parse_options (const WfCli *cli, WfTuneOptions *options, GError **error)
{
  gint64 budget_ms = 0;

  if (flags.plan != NULL)
    return wf_tune_options_decode (flags.plan, options, error);
  *options = (WfTuneOptions){ g_strdupv (cli->patterns), g_strdupv (cli->excluded),
                              .keep_folder = g_strdup (flags.keep), .may_rerun = flags.reruns,
                              .is_kept = names_capture (cli) };
  if ((flags.top != NULL && !wf_cli_parse_top (flags.top, &options->top, error))
      || (flags.budget != NULL && !wf_cli_parse_time ("--budget", flags.budget, &budget_ms, error))
      || (flags.tolerance != NULL
          && !parse_tolerance (flags.tolerance, &options->tolerance, error)))
    return FALSE;
  options->budget_s = (double)budget_ms / 1000;
  if (options->top > WF_MAX_TUNED_KERNELS)
    return wf_refuse (error, "--top is %u: one run tunes at most %d kernels", options->top,
                      WF_MAX_TUNED_KERNELS);
  return !options->is_kept || flags.keep == NULL
         || wf_refuse (error, "--keep is for a program: %s is kept already", cli->paths[0]);
}

static void
check_client (void)
{
  if (current.job.server->is_deserted)
    wf_progress_cancel (wf_cli_get_progress ());
}

static void
send_step (WfProgress *progress, const char *step, gsize done, gsize total)
{
  wf_trace_server_step (current.job.server, step, done, total);
  check_client ();
}

static void
announce (WfTuner *tuner, const char *text)
{
  if (current.job.server == NULL)
    {
      wf_cli_say ("%s", text);
      return;
    }
  wf_trace_server_report (current.job.server);
  wf_trace_server_say (current.job.server, text);
  check_client ();
}

static gboolean
rerun_if_missed (WfCapturer *capturer, GError **error)
{
  const guint n_missed = wf_capturer_count_missed (capturer);
  g_autofree char *text = g_strdup_printf ("running the program again, to capture %s",
                                           WF_PLURAL (n_missed, "launch"));

  if (n_missed == 0 || !wf_progress_check (wf_cli_get_progress (), NULL))
    return TRUE;
  announce (NULL, text);
  return wf_capturer_rerun (capturer, error);
}

/* Under MPS nothing can be replayed, so the program runs only if its captures are to be kept. */
static WfCaptureSet *
capture (const Job *self, WfRecording *recording, GError **error)
{
  WfProgress *progress = wf_cli_get_progress ();
  g_autofree char *folder = wf_path_dup_expanded (self->options.keep_folder);
  g_autoptr (WfCaptureSet) set = NULL;
  g_autoptr (WfCapturer) capturer = NULL;
  g_autoptr (GError) cause = NULL;

  if (!wf_trace_request_check (recording->trace->request, error)
      || !wf_injection_check_driver (error)
      || (folder == NULL && wf_injection_may_find_mps () && !wf_injection_check_no_mps (error)))
    return NULL;
  set = wf_capture_set_new (folder, progress, error);
  capturer = set != NULL ? wf_capturer_new (recording, &self->options, set, progress, error) : NULL;
  if (capturer == NULL || !wf_program_record (&self->job, recording, error))
    return NULL;
  if (recording->trace->end == WF_TRACE_INTERRUPTED)
    wf_progress_cancel (progress);
  if (!rerun_if_missed (capturer, &cause))
    wf_cli_say ("warning: the program did not run again: %s", cause->message);
  g_clear_error (&cause);
  if (folder != NULL && set->entries->len > 0
      && !wf_capture_set_save (set, recording->trace, &cause))
    wf_cli_say ("warning: the capture cannot be tuned again: %s", cause->message);
  return g_steal_pointer (&set);
}

static WfCaptureSet *
reopen (WfRecording *recording, GError **error)
{
  g_autofree char *folder = wf_path_dup_expanded (recording->trace->request->command[0]);
  g_autoptr (WfCaptureSet) set
      = wf_capture_set_open (folder, recording->trace, recording->catalog, error);

  if (set != NULL && wf_injection_check_driver (error) && wf_injection_check_gpu (error))
    return g_steal_pointer (&set);
  wf_launch_list_unref (recording->trace->launches);
  recording->trace->launches = wf_launch_list_new ();
  return NULL;
}

static gboolean
work (const WfProgramJob *job, WfRecording *recording, GError **error)
{
  const Job *self = (const Job *)job;
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  WfTuner tuner = { &self->options, recording->catalog, wf_cli_get_progress (),
                    (const char *const[]){ program, "tune", "--replay", "--", NULL }, announce };
  g_autoptr (WfCaptureSet) set = NULL;

  if (job->server != NULL)
    tuner.progress->report = send_step;
  set = self->options.is_kept ? reopen (recording, error) : capture (self, recording, error);
  if (set != NULL && wf_injection_may_find_mps () && !wf_injection_check_no_mps (error))
    g_clear_pointer (&set, wf_capture_set_free);
  if (set != NULL)
    wf_tuner_run (&tuner, set, recording->trace->launches);
  if (job->server != NULL)
    tuner.progress->report = NULL;
  return set != NULL;
}

static const char *
explain_lack (const WfLaunchList *launches)
{
  gboolean has_run = FALSE;

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    has_run |= !wf_launch_was_refused (wf_launch_list_get (launches, i));
  if (!has_run)
    return "the driver refused every launch";
  if (wf_program_gain_find (launches).time_ns == 0)
    return "every kernel faulted, or had not finished when the program ended";
  if (current.options.patterns == NULL && current.options.excluded == NULL)
    return "no kernel was captured";
  return current.options.is_kept
             ? "no kernel that was captured is left by --kernel and --exclude"
             : "no kernel that ran to its end is left by --kernel and --exclude";
}

static void
show (const WfProgramJob *job, const WfReport *report, WfFormat format, GString *out)
{
  current.lack = wf_program_gain_find (report->launches).n_tunings == 0
                     ? explain_lack (report->launches)
                     : NULL;
  if (current.lack == NULL)
    wf_tunings_append_text (out, report, format);
  else
    wf_report_append_text (out, report, format);
}

/* Runs as the replayer. It is killed when the tuner dies, so that a hung kernel is not left on the
 * GPU. */
static WfExit
replay (const WfCli *cli, GError **error)
{
  if (cli->tail == NULL || cli->tail[0] == NULL)
    return wf_cli_refuse (error, "--replay is for warpfit's own use");
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  wf_replayer_serve (STDIN_FILENO, cli->tail[0], wf_cuda_backend_open);
  return WF_EXIT_DONE;
}

static WfExit
run (WfCli *cli, GError **error)
{
  g_autofree char *plan = NULL, *arguments = NULL;
  WfExit status = WF_EXIT_BAD_INPUT;

  if (flags.replays)
    return replay (cli, error);
  if (parse_options (cli, &current.options, error)
      && wf_overwrite_check_capture (cli->output_path, flags.keep, error))
    {
      plan = wf_tune_options_encode (&current.options);
      arguments = g_strconcat ("tune --plan=", plan, NULL);
      current.job
          = (WfProgramJob){ cli, &wf_tune_command, arguments, TRUE, current.options.is_kept, work,
                            show };
      /* --kernel and --exclude only choose what to tune. The report keeps every kernel, because the
       * predicted gain refers to the whole program. */
      cli->report.patterns = cli->report.excluded = NULL;
      status = wf_program_job_run (&current.job, error);
    }
  wf_tune_options_clear (&current.options);
  if (current.lack == NULL || *error != NULL || !wf_progress_check (wf_cli_get_progress (), NULL))
    return status;
  if (status == WF_EXIT_DONE)
    return wf_cli_refuse (error, "nothing was tuned: %s", current.lack);
  wf_cli_say ("nothing was tuned: %s", current.lack);
  return status;
}

static const GOptionEntry options[] = {
  { "top", 0, 0, G_OPTION_ARG_FILENAME, &flags.top,
    "Tune the N kernels that take most time (default: up to 5)", "N" },
  { "budget", 0, 0, G_OPTION_ARG_FILENAME, &flags.budget,
    "Spend at most this long on replays, in all", "SECONDS" },
  { "tolerance", 0, 0, G_OPTION_ARG_FILENAME, &flags.tolerance,
    "Accept floats that differ by this fraction, such as 1e-5", "X" },
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &flags.keep,
    "Keep the captures in this new folder, to tune them again", "DIR" },
  { "rerun", 0, 0, G_OPTION_ARG_NONE, &flags.reruns,
    "Run the program a second time if a launch was missed" },
  { "plan", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &flags.plan },
  { "replay", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &flags.replays },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_tune_command = {
  .name = "tune",
  .arguments = "-- PROGRAM [ARG]... | DIR",
  .summary = "Time other launches of a program's kernels, and print the faster ones",
  .examples = "  warpfit tune -- ./app --size 4096\n"
              "  warpfit tune -o tuned.json --kernel stencil --keep captures -- python3 solve.py\n"
              "  warpfit tune captures --tolerance 1e-5\n",
  .formats = WF_TEXT_FORMATS | 1U << WF_FORMAT_HEADER,
  .product = WF_EXPORT_REPORT,
  .groups = WF_GROUP_CHOICE | WF_GROUP_HOST,
  .tail = WF_TAIL_PROGRAM,
  .options = options,
  .shared_options = wf_program_options,
  .run = run,
};
