#include "wf-cli-program.h"

#include "base/wf-parse.h"
#include "project/patch/wf-tunables.h"
#include "project/patch/wf-tuned-changes.h"
#include "project/patch/wf-unified-diff.h"
#include "replay/wf-cuda-backend.h"
#include "replay/wf-replayer.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct
{
  char *top, *budget, *tolerance, *keep, *build;
  GStrv varied;
  gboolean reruns, replays, trusts;
} flags;

static WfTuneOptions tuning;
static WfLaunchList *project; /* What was read for a patch without --build, or NULL. */
static const char *lack;      /* Why nothing was tuned, or NULL. */
static gboolean is_all_libraries;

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

  *options = (WfTuneOptions){
    g_strdupv (cli->patterns), g_strdupv (cli->excluded),      .keep_folder = g_strdup (flags.keep),
    .may_rerun = flags.reruns, .is_kept = names_capture (cli), g_strdup (flags.build),
    g_strdupv (flags.varied)
  };
  if ((flags.top != NULL && !wf_cli_parse_top (flags.top, &options->top, error))
      || (flags.budget != NULL && !wf_parse_duration ("--budget", flags.budget, &budget_ms, error))
      || (flags.tolerance != NULL
          && !wf_parse_tolerance ("--tolerance", flags.tolerance, &options->tolerance, error)))
    return FALSE;
  options->budget_s = (double)budget_ms / 1000;
  if (options->top > WF_MAX_TUNED_KERNELS)
    return wf_refuse (error, "--top is %u: one run tunes at most %d kernels", options->top,
                      WF_MAX_TUNED_KERNELS);
  return !options->is_kept || flags.keep == NULL
         || wf_refuse (error, "--keep is for a program: %s is kept already", cli->paths[0]);
}

static gboolean
check_build (const WfCli *cli, GError **error)
{
  g_autoptr (WfVariation) variation = NULL;

  if (flags.build == NULL)
    return flags.varied == NULL
           || wf_refuse (error, "--vary needs --build, as in --build 'make -j'");
  if (*g_strstrip (flags.build) == '\0')
    return wf_refuse (
        error, "--build is empty: give the command that builds the program, such as 'make -j'");
  if (cli->tail == NULL || cli->paths[0] != NULL)
    return wf_refuse (
        error, "--build finds the project by itself. Put the command in quotes, and the program "
               "after “--”, as in: --build 'make -j' -- ./app");
  if (flags.keep != NULL || cli->format == WF_FORMAT_HEADER)
    return wf_refuse (error, "--build ends in a patch, so it takes no %s",
                      flags.keep != NULL ? "--keep" : "header as its output");
  if (flags.varied != NULL
      && (variation = wf_variation_new ((const char *const *)flags.varied, FALSE, error)) == NULL)
    g_prefix_error (error, "--vary: ");
  else if (variation != NULL
           && g_strv_length ((GStrv)wf_variation_get_names (variation)) > WF_MAX_TUNABLES)
    wf_refuse (error, "--vary names more than the limit of %d constants", WF_MAX_TUNABLES);
  return *error == NULL;
}

/* It is read before the program runs, so that a wrong path costs no run. */
static gboolean
read_project (WfCli *cli, GError **error)
{
  if (cli->format != WF_FORMAT_PATCH || flags.build != NULL)
    return TRUE;
  if (cli->tail == NULL || cli->paths[0] == NULL)
    return wf_refuse (
        error,
        "a patch needs the source. Give --build 'make -j', or the project before “--”, as in: "
        "warpfit tune build -o faster.patch -- ./app");
  cli->read.trusts_projects = flags.trusts;
  project = wf_input_read_paths ((const char *const *)cli->paths, &cli->read, error);
  if (project == NULL || !wf_cli_protect (cli, wf_launch_list_get_paths (project), error))
    return FALSE;
  return wf_launch_list_get_units (project)->len > 0 || wf_refuse (error, WF_NEEDS_SOURCE);
}

static gboolean
prepare (WfCli *cli, GError **error)
{
  return read_project (cli, error)
         && wf_overwrite_check_capture (cli->output_path, tuning.keep_folder, error);
}

static gboolean
save_patch (const WfCli *cli, const WfTrace *trace, GError **error)
{
  g_autoptr (WfSourcePatch) own
      = project != NULL ? wf_unconfirmed_patch_new (project, &cli->read, trace->launches, error)
                        : NULL;
  const WfSourcePatch *patch = trace->source_tuning != NULL ? trace->source_tuning->patch : own;
  g_autoptr (GString) text = g_string_new (NULL);

  /* With neither, the tuning has failed and has said why. */
  if (patch == NULL)
    return project == NULL;
  wf_export_patch (text, patch, FALSE);
  if (own != NULL)
    wf_cli_say_patch (cli, patch);
  return wf_output_save (cli->output_path, text->str, text->len, NULL, error);
}

static const char *
explain_lack (const WfLaunchList *launches)
{
  gboolean has_run = FALSE, has_own = FALSE;

  WF_FOREACH_LAUNCH (launch, launches)
    {
      has_run |= !wf_launch_was_refused (launch);
      has_own |= !wf_launch_is_from_library (launch);
    }
  if (!has_run)
    return "the driver refused every launch";
  if (wf_program_gain_find (launches).time_ns == 0)
    return "every kernel faulted, or had not finished when the program ended";
  is_all_libraries = !has_own && tuning.patterns == NULL;
  if (is_all_libraries)
    return "every kernel is a library's, which you cannot edit. To tune one anyway, name it with "
           "--kernel";
  if (tuning.patterns == NULL && tuning.excluded == NULL)
    return "no kernel was captured";
  return tuning.is_kept ? "no kernel that was captured is left by --kernel and --exclude"
                        : "no kernel that ran to its end is left by --kernel and --exclude";
}

static void
show (GString *out, const WfCli *cli, const WfTrace *trace, const WfReport *report, WfFormat format)
{
  g_autofree char *diff = trace->source_tuning != NULL && cli->format != WF_FORMAT_PATCH
                              ? wf_source_patch_dup_diff (trace->source_tuning->patch)
                              : NULL;

  if (trace->source_tuning != NULL)
    wf_source_tuning_append_text (out, trace->source_tuning, format);
  if (diff != NULL)
    wf_code_append_indented (out, diff);
  if (flags.build != NULL)
    return;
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
  if (check_build (cli, error) && parse_options (cli, &tuning, error))
    status = wf_program_run (cli, &tuning, &(WfPresenter){ prepare, show, save_patch }, error);
  g_clear_pointer (&project, wf_launch_list_unref);
  wf_tune_options_clear (&tuning);
  if (lack == NULL || *error != NULL || !wf_progress_check (wf_cli_get_progress (), NULL))
    return status;
  if (status == WF_EXIT_DONE && !is_all_libraries)
    return wf_cli_refuse (error, "nothing was tuned: %s", lack);
  wf_cli_say ("nothing was tuned: %s", lack);
  return status;
}

static const GOptionEntry options[] = {
  { "build", 0, 0, G_OPTION_ARG_FILENAME, &flags.build,
    "Tune the source too, by building copies with this command", "COMMAND" },
  { "vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.varied,
    "With --build, vary only these constants: TILE, or TILE=8,16", "NAME" },
  { "top", 0, 0, G_OPTION_ARG_FILENAME, &flags.top,
    "Tune the N kernels that take most time (default: up to 5)", "N" },
  { "budget", 0, 0, G_OPTION_ARG_FILENAME, &flags.budget,
    "Spend at most this long on replays, or with --build in all", "SECONDS" },
  { "tolerance", 0, 0, G_OPTION_ARG_FILENAME, &flags.tolerance,
    "Accept floats that differ by this fraction, such as 1e-5", "X" },
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &flags.keep,
    "Keep the captures in this new folder, to tune them again", "DIR" },
  { "rerun", 0, 0, G_OPTION_ARG_NONE, &flags.reruns,
    "Run the program a second time if a launch was missed" },
  { "trust", 0, 0, G_OPTION_ARG_NONE, &flags.trusts, "Let a project's commands run any program" },
  { "replay", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &flags.replays },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_tune_command = {
  .name = "tune",
  .arguments = "[PROJECT] -- PROGRAM [ARG]... | DIR",
  .summary = "Time other launches of a program's kernels, and print the faster ones",
  .examples = "  warpfit tune -- ./app --size 4096\n"
              "  warpfit tune --build 'make -j' -o faster.patch -- ./app\n"
              "  warpfit tune -o tuned.json --kernel stencil --keep captures -- python3 solve.py\n"
              "  warpfit tune captures --tolerance 1e-5\n"
              "  mpirun -n 8 warpfit tune --rank 3 -o tuned.json -- ./app\n",
  .formats = WF_TEXT_FORMATS | 1U << WF_FORMAT_HEADER | 1U << WF_FORMAT_PATCH,
  .product = WF_EXPORT_REPORT,
  .groups = WF_GROUP_CHOICE | WF_GROUP_HOST,
  .tail = WF_TAIL_PROGRAM,
  .options = options,
  .shared_options = wf_program_options,
  .run = run,
};
