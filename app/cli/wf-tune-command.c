#include "wf-cli-program.h"

#include "replay/wf-cuda-backend.h"
#include "replay/wf-replayer.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* With a much larger tolerance, numbers of opposite signs would count as close. */
#define MAX_TOLERANCE 0.5

static struct
{
  char *top, *budget, *tolerance, *keep;
  gboolean reruns, replays;
} flags;

static WfTuneOptions tuning;
static const char *lack; /* Why nothing was tuned, or NULL. */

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

static const char *
explain_lack (const WfLaunchList *launches)
{
  gboolean has_run = FALSE;

  WF_FOREACH_LAUNCH (launch, launches)
    has_run |= !wf_launch_was_refused (launch);
  if (!has_run)
    return "the driver refused every launch";
  if (wf_program_gain_find (launches).time_ns == 0)
    return "every kernel faulted, or had not finished when the program ended";
  if (tuning.patterns == NULL && tuning.excluded == NULL)
    return "no kernel was captured";
  return tuning.is_kept ? "no kernel that was captured is left by --kernel and --exclude"
                        : "no kernel that ran to its end is left by --kernel and --exclude";
}

static void
show (GString *out, const WfReport *report, WfFormat format)
{
  lack = wf_program_gain_find (report->launches).n_tunings == 0 ? explain_lack (report->launches)
                                                                : NULL;
  if (lack == NULL)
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
  WfExit status = WF_EXIT_BAD_INPUT;

  if (flags.replays)
    return replay (cli, error);
  /* --kernel and --exclude only choose what to tune. The report keeps every kernel, because the
   * predicted gain refers to the whole program. */
  cli->report.patterns = cli->report.excluded = NULL;
  if (parse_options (cli, &tuning, error)
      && wf_overwrite_check_capture (cli->output_path, flags.keep, error))
    status = wf_program_run (cli, &tuning, show, error);
  wf_tune_options_clear (&tuning);
  if (lack == NULL || *error != NULL || !wf_progress_check (wf_cli_get_progress (), NULL))
    return status;
  if (status == WF_EXIT_DONE)
    return wf_cli_refuse (error, "nothing was tuned: %s", lack);
  wf_cli_say ("nothing was tuned: %s", lack);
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
