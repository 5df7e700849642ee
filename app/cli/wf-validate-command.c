#include "wf-cli.h"

#include "base/wf-file.h"
#include "base/wf-parse.h"
#include "probe/wf-gpu.h"
#include "validate/wf-sweep.h"
#include "validate/wf-validate.h"
#include "validate/wf-validation-load.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct
{
  gboolean curve, sweep, latency, derive, again;
  char *device, *seed, *random;
} flags;

static gboolean
print_line (const char *line, gpointer unused, GError **error)
{
  g_autofree char *text = g_strconcat (line, "\n", NULL);

  if (wf_cli_print (text, strlen (text)))
    return TRUE;
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write the output: %s", g_strerror (errno));
  return FALSE;
}

static gboolean
states_a_field (const WfCli *cli)
{
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (cli->field_texts[field] != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
parse_count (const char *flag, const char *text, int max, int *count, GError **error)
{
  g_autofree char *shown = text != NULL ? wf_text_dup_line (text, 40) : NULL;
  gint64 number = *count;

  if (text != NULL && !wf_parse_whole (text, WF_UNIT_NONE, 0, max, &number, error))
    {
      g_prefix_error (error, "%s is “%s”: ", flag, shown);
      return FALSE;
    }
  *count = (int)number;
  return TRUE;
}

static gboolean
parse_flags (const WfCli *cli, WfValidationJob *request, GError **error)
{
  *request = (WfValidationJob){
    .mode = flags.curve     ? WF_MODE_CURVE
            : flags.sweep   ? WF_MODE_SWEEP
            : flags.latency ? WF_MODE_LATENCY
                            : WF_MODE_LAUNCHES,
    .seed = WF_SWEEP_DEFAULT_SEED,
    .n_random = WF_SWEEP_DEFAULT_RANDOM,
    .derive = flags.derive,
    .opt_in = cli->report.opt_in,
    .remedies = &wf_cli_remedies,
  };

  if (flags.curve + flags.sweep + flags.latency > 1)
    return wf_refuse (error, "choose one of --curve, --sweep and --latency");
  if (!flags.sweep && (flags.seed != NULL || flags.random != NULL))
    return wf_refuse (error, "--seed and --random belong to --sweep");
  return parse_count ("device", flags.device, G_MAXINT, &request->device, error)
         && parse_count ("seed", flags.seed, G_MAXINT, &request->seed, error)
         && parse_count ("random", flags.random, WF_SWEEP_MAX_RANDOM, &request->n_random, error);
}

/* Sources compile for the GPU at hand, unless a flag names another. */
static void
aim_at_device (WfCli *cli, int index)
{
  g_autoptr (GArray) devices = wf_gpu_list (NULL);

  if (devices != NULL && (guint)index < devices->len)
    cli->read.target
        = wf_catalog_lookup (cli->catalog, g_array_index (devices, WfDevice, index).cc);
}

static gboolean
load_kernels (WfCli *cli, WfValidationJob *request, GError **error)
{
  const char *const *paths = (const char *const *)cli->paths;
  WfReportOptions every_build = cli->report;
  g_autoptr (WfLaunchList) launches = NULL;
  g_autoptr (WfReport) report = NULL;

  if (request->mode == WF_MODE_SWEEP || request->mode == WF_MODE_LATENCY)
    {
      if (paths[0] != NULL || states_a_field (cli))
        wf_cli_say (
            "warning: --%s has kernels of its own, and ignores the inputs and launch fields",
            wf_mode_get_key (request->mode));
      return TRUE;
    }
  if (paths[0] == NULL && !states_a_field (cli))
    {
      if (isatty (STDIN_FILENO))
        return wf_refuse (error, "nothing to validate: give a file, a launch such as --threads 256 "
                                 "--registers 72, --sweep or --latency");
      paths = wf_cli_just_stdin;
    }

  if (paths[0] != NULL && cli->host.name == NULL && cli->read.target == NULL)
    aim_at_device (cli, request->device);
  launches = wf_cli_read (cli, paths, error);
  if (launches == NULL)
    return FALSE;

  /* The device is the target, so the warnings about other targets do not hold. */
  every_build.target = WF_NO_TARGET;
  report = wf_report_new (launches, cli->catalog, &every_build);
  for (guint i = report->warnings->len; i-- > wf_launch_list_get_n_warnings (launches);)
    if (g_array_index (report->warnings, WfWarning, i).kind != WF_WARNING_GAP)
      g_array_remove_index (report->warnings, i);
  request->launches = wf_launch_list_new ();
  WF_FOREACH (const WfRow, row, report->rows)
    wf_launch_list_add (request->launches, row->launch);
  return wf_cli_accept (cli, report, error);
}

static WfExit
finish (const WfCli *cli, const WfValidation *results, gboolean was_printed, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);

  if (!was_printed && results->state != WF_VALIDATION_EMPTY)
    {
      wf_export_validation (out, results, cli->format, &wf_cli_remedies);
      if (!wf_cli_write (cli, out, error))
        return WF_EXIT_BAD_INPUT;
    }
  return wf_validation_failed (results) ? WF_EXIT_CHECK_FAILED : WF_EXIT_DONE;
}

/* The contents of the only input, if it holds saved results; otherwise NULL. A pipe is never taken
 * for saved results, because it could not be read again after a peek. */
static GBytes *
find_saved (const WfCli *cli)
{
  g_autoptr (GString) start = NULL;

  if (flags.again || flags.curve || flags.sweep || flags.latency || g_strv_length (cli->paths) != 1)
    return NULL;
  start = wf_file_peek (cli->paths[0]);
  return wf_validation_sniff (start->str, start->len) ? wf_file_load (cli->paths[0], NULL, NULL)
                                                      : NULL;
}

static WfExit
show_saved (const WfCli *cli, GBytes *bytes, GError **error)
{
  g_autoptr (WfValidation) results = NULL;

  if (cli->host.name != NULL || flags.device != NULL || flags.derive || cli->arch_files != NULL
      || cli->patterns != NULL || states_a_field (cli))
    return wf_cli_refuse (error,
                          "%s holds saved results, which are shown as they are. To measure its "
                          "launches with these flags, add --again",
                          cli->paths[0]);
  results = wf_validation_load (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
  if (results == NULL)
    {
      g_prefix_error (error, "%s: ", cli->paths[0]);
      return WF_EXIT_BAD_INPUT;
    }

  wf_cli_say ("these results were saved earlier%s",
              results->state == WF_VALIDATION_COMPLETE ? "" : ", and are incomplete");
  return finish (cli, results, FALSE, error);
}

static WfExit
measure (WfCli *cli, const WfValidationJob *request, GError **error)
{
  const gboolean streams = cli->format == WF_FORMAT_JSONL
                           && (cli->output_path == NULL || g_str_equal (cli->output_path, "-"));
  g_autoptr (WfValidation) results = wf_validation_new ();
  WfValidationStream stream = { results, wf_cli_get_progress (), streams ? print_line : NULL };
  WfJobClient client = wf_cli_make_client (cli);
  g_autoptr (GError) cause = NULL;
  gboolean done;
  WfExit status;

  /* The streamed lines would garble the progress bar on the same terminal. */
  if (streams && isatty (STDOUT_FILENO))
    stream.progress->report = NULL;
  wf_progress_hold (stream.progress);
  done = cli->host.name != NULL
             ? wf_validation_job_run (request, cli->catalog, &client, &stream, error)
             : wf_validate (request, wf_gpu_open, cli->catalog, &stream, error);

  /* What was measured is written even if the run did not end well. */
  status = finish (cli, results, streams, done ? error : &cause);
  if (cause != NULL)
    wf_cli_say_error (cause);
  wf_progress_release (stream.progress);
  return status;
}

static WfExit
run (WfCli *cli, GError **error)
{
  g_autoptr (GBytes) saved = find_saved (cli);
  g_auto (WfValidationJob) request = { 0 };

  cli->product = saved != NULL ? WF_EXPORT_RESULTS : WF_EXPORT_OTHER;
  if (!parse_flags (cli, &request, error)
      || !wf_cli_protect (cli, (const char *const *)cli->paths, error))
    return WF_EXIT_BAD_INPUT;
  if (saved != NULL)
    return show_saved (cli, saved, error);
  if (cli->output_path != NULL
      && !wf_output_check (cli->output_path, wf_cli_get_progress (), error))
    return WF_EXIT_BAD_INPUT;
  if (!load_kernels (cli, &request, error))
    return WF_EXIT_BAD_INPUT;
  return measure (cli, &request, error);
}

static const GOptionEntry options[] = {
  { "curve", 0, 0, G_OPTION_ARG_NONE, &flags.curve, "Measure every block size" },
  { "sweep", 0, 0, G_OPTION_ARG_NONE, &flags.sweep, "Test the whole model on this GPU" },
  { "seed", 0, 0, G_OPTION_ARG_FILENAME, &flags.seed, "The seed of the sweep's random launches",
    "N" },
  { "random", 0, 0, G_OPTION_ARG_FILENAME, &flags.random,
    "How many there are; " G_STRINGIFY (WF_SWEEP_DEFAULT_RANDOM) " by default", "N" },
  { "latency", 0, 0, G_OPTION_ARG_NONE, &flags.latency, "Measure how much occupancy is enough" },
  { "derive", 0, 0, G_OPTION_ARG_NONE, &flags.derive,
    "Derive the architecture row from the device" },
  { "again", 0, 0, G_OPTION_ARG_NONE, &flags.again, "Measure the launches of saved results anew" },
  { "device", 0, 0, G_OPTION_ARG_FILENAME, &flags.device, "Which GPU, as numbered by list devices",
    "N" },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_validate_command = {
  .name = "validate",
  .arguments = "[FILE|DIR|-]...",
  .summary = "Check the predictions against a real GPU, or show saved results",
  .examples = "  warpfit validate --threads 256 --registers 72 --dynamic-smem 20000\n"
              "  warpfit validate build.log --kernel 'softmax*' --curve\n"
              "  warpfit validate --sweep --host gpu-server -o sweep.json\n"
              "  warpfit validate sweep.json\n"
              "  warpfit validate --latency --device 1\n",
  .formats = WF_TEXT_FORMATS | 1U << WF_FORMAT_JSONL,
  .groups = WF_GROUP_KERNELS | WF_GROUP_HOST,
  .tail = WF_TAIL_COMPILER_FLAGS,
  .options = options,
  .run = run,
};
