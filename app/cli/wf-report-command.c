#include "wf-cli.h"

#include "project/patch/wf-advised-patch.h"
#include "tune/wf-next-caps.h"

#include <unistd.h>

/* Inputs that took longer than this to read are not compiled again unless the user asks. */
#define MAX_READING_US (20 * G_USEC_PER_SEC)

static gboolean wants_matrix, wants_findings;
static char *arch_list, *top_text;
static GStrv varied;

/* The architectures of --archs, or else those that the input is evaluated on. */
static GPtrArray *
dup_archs (const WfCli *cli, WfLaunchList *launches, GError **error)
{
  g_autoptr (GPtrArray) archs = NULL;
  g_auto (GStrv) names = NULL;

  if (arch_list == NULL)
    {
      g_autoptr (WfReport) report = wf_report_new (launches, cli->catalog, &cli->report);

      archs = wf_report_dup_archs (report);
    }
  else
    {
      archs = g_ptr_array_new ();
      names = g_strsplit_set (arch_list, ",; ", -1);
    }

  for (gsize i = 0; names != NULL && names[i] != NULL; i++)
    {
      const WfArch *arch;

      if (*names[i] == '\0')
        continue;
      arch = wf_catalog_find_arch (cli->catalog, names[i], error);
      if (arch == NULL)
        return NULL;
      if (!g_ptr_array_find (archs, arch, NULL))
        g_ptr_array_add (archs, (gpointer)arch);
    }
  if (archs->len == 0 && (arch_list != NULL || (cli->patterns == NULL && cli->excluded == NULL)))
    {
      wf_refuse (error, "the matrix has no architectures: name some, as in --archs 75,86,90");
      return NULL;
    }
  return g_steal_pointer (&archs);
}

static WfReport *
load_matrix (WfCli *cli, const char *const *paths, GError **error)
{
  g_autoptr (WfLaunchList) launches = wf_cli_read (cli, paths, error);
  g_autoptr (GPtrArray) archs = launches != NULL ? dup_archs (cli, launches, error) : NULL;
  g_autoptr (WfReport) report
      = archs != NULL ? wf_report_new_matrix (launches, cli->catalog, &cli->report, archs, error)
                      : NULL;

  return report != NULL && wf_cli_accept (cli, report, error) ? g_steal_pointer (&report) : NULL;
}

static WfVariation *
parse_variation (const WfCli *cli, gboolean is_matrix, GError **error)
{
  WfVariation *variation = NULL;

  if (is_matrix || !((WF_TEXT_FORMATS | 1U << WF_FORMAT_SARIF) & 1U << cli->format))
    wf_refuse (error, "--vary gives a row for each value, which %s has no room for",
               is_matrix ? "a matrix" : "this format");
  else if ((variation = wf_variation_new ((const char *const *)varied, TRUE, error)) == NULL)
    g_prefix_error (error, "--vary: ");
  return variation;
}

static gboolean
write_patch (const WfCli *cli, const WfReport *report, GError **error)
{
  g_autoptr (WfSourcePatch) patch = wf_advised_patch_new (report, &cli->report, &cli->read, error);
  g_autoptr (GString) text = g_string_new (NULL);

  if (patch == NULL)
    return FALSE;
  wf_export_patch (text, patch, FALSE);
  if (!wf_cli_write (cli, text, error))
    return FALSE;
  wf_cli_say_patch (cli, patch);
  return TRUE;
}

static WfExit
run (WfCli *cli, GError **error)
{
  const char *const *paths
      = cli->paths[0] != NULL ? (const char *const *)cli->paths : wf_cli_just_stdin;
  const gboolean is_matrix = wants_matrix || arch_list != NULL;
  g_autoptr (WfReport) report = NULL;
  g_autoptr (WfReport) shown = NULL;
  g_autoptr (GArray) violations = NULL;
  g_autoptr (WfOutput) out = NULL;
  g_autoptr (WfVariation) variation = NULL;
  const gint64 start_us = g_get_monotonic_time ();
  guint top;

  if (!wf_cli_parse_top (top_text, &top, error))
    return WF_EXIT_BAD_INPUT;
  if (is_matrix && (top_text != NULL || wants_findings))
    return wf_cli_refuse (error, "a matrix has no ranking for --top or --findings; choose its "
                                 "kernels with --kernel or --exclude");
  if (cli->format == WF_FORMAT_PATCH && (is_matrix || top_text != NULL || wants_findings))
    return wf_cli_refuse (error, "choose the kernels of a patch with --kernel or --exclude");
  if (varied != NULL
      && (cli->read.variation = variation = parse_variation (cli, is_matrix, error)) == NULL)
    return WF_EXIT_BAD_INPUT;
  if (top_text != NULL || wants_findings || is_matrix || varied != NULL)
    cli->product = WF_EXPORT_SELECTION;
  if (paths == wf_cli_just_stdin && isatty (STDIN_FILENO))
    wf_cli_say ("paste the compiler's output, and then press Ctrl+D");
  cli->explains_estimates
      = cli->format == WF_FORMAT_TABLE && cli->output_path == NULL && varied == NULL;
  report = (is_matrix ? load_matrix : wf_cli_load) (cli, paths, error);
  if (report == NULL)
    return WF_EXIT_BAD_INPUT;

  if (varied != NULL && wf_launch_list_get_units (report->launches)->len == 0)
    return wf_cli_refuse (error,
                          "--vary needs the source: give a .cu file or a compile_commands.json");

  violations = cli->is_gate ? wf_cli_check (report, report->warnings) : NULL;
  if (cli->format == WF_FORMAT_PATCH)
    return write_patch (cli, report, error) ? wf_cli_conclude (cli, violations, report)
                                            : WF_EXIT_BAD_INPUT;
  shown = top_text != NULL || wants_findings ? wf_report_new_of_worst (report, top, wants_findings)
                                             : wf_report_ref (report);
  if (!is_matrix && !cli->is_gate && (WF_TEXT_FORMATS & 1U << cli->format)
      && g_get_monotonic_time () - start_us < MAX_READING_US)
    wf_next_caps_compile (shown, &cli->read);
  out = wf_cli_open_output (cli);
  (is_matrix ? wf_export_matrix : wf_export_report) (out, shown, violations, cli->format);
  if (!wf_output_finish (out, error))
    return WF_EXIT_BAD_INPUT;
  wf_cli_say_missing_sizes (cli, shown);
  return wf_cli_conclude (cli, violations, report);
}

static const GOptionEntry options[] = {
  { "top", 0, 0, G_OPTION_ARG_FILENAME, &top_text, "Show only the N kernels in most trouble", "N" },
  { "findings", 0, 0, G_OPTION_ARG_NONE, &wants_findings, "Show only the kernels with a finding" },
  { "matrix", 0, 0, G_OPTION_ARG_NONE, &wants_matrix,
    "Show each kernel on each architecture in the input" },
  { "archs", 0, 0, G_OPTION_ARG_FILENAME, &arch_list, "The same, on these architectures: 75,86,90",
    "LIST" },
  { "vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &varied,
    "Compile the source with each value: TILE=8,16,32", "NAME=VALUES" },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_report_command = {
  .name = "report",
  .arguments = "[FILE|DIR|-]...",
  .summary = "Judge every kernel in projects, logs, binaries, sources, profiles and CSV files",
  .examples = "  nvcc -arch=sm_90 -Xptxas -v -c kernels.cu 2>&1 | warpfit report\n"
              "  warpfit report build/compile_commands.json --check\n"
              "  warpfit report tiled.cu --arch sm_90 --vary TILE=8,16,32\n"
              "  warpfit report build -o launches.patch\n"
              "  warpfit report build.log launches.csv --gpu \"rtx 4090\" -o block_sizes.h\n"
              "  warpfit report libkernels.so --archs 75,86,90 --threads 512 --check\n"
              "  warpfit report kernels.cu --arch sm_86 --kernel 'softmax*' -- -O3 -Iinclude\n",
  .formats = WF_REPORT_FORMATS | 1U << WF_FORMAT_LAUNCHES | 1U << WF_FORMAT_PATCH,
  .product = WF_EXPORT_REPORT,
  .groups = WF_GROUP_KERNELS | WF_GROUP_CHECKS,
  .tail = WF_TAIL_COMPILER_FLAGS,
  .options = options,
  .run = run,
};
