#include "wf-cli.h"

#include <unistd.h>

static gboolean wants_curve;

static WfExit
run (WfCli *cli, GError **error)
{
  g_autoptr (WfReport) report = NULL;
  g_autoptr (GArray) violations = NULL;
  g_autoptr (WfOutput) out = NULL;
  const WfRow *row;

  if (cli->paths[0] != NULL)
    return wf_cli_refuse (error, "calc takes flags only; “warpfit report %s” reads a file",
                          cli->paths[0]);
  if (cli->report.target.arch == NULL)
    return wf_cli_refuse (error, "calc needs --arch or --gpu, such as --arch sm_86");
  report = wf_cli_load (cli, NULL, error);
  if (report == NULL)
    return WF_EXIT_BAD_INPUT;

  row = wf_report_get_row (report, 0);
  violations = cli->is_gate ? wf_cli_check (report, report->warnings) : NULL;
  out = wf_cli_open_output (cli);
  wf_export_report (out, report, violations, cli->format);
  if (cli->format == WF_FORMAT_TABLE && row->evaluated && !wf_row_is_at_example (row)
      && (wants_curve || (cli->output_path == NULL && isatty (STDOUT_FILENO))))
    {
      g_string_append_c (out->text, '\n');
      wf_text_curve_append (out->text, row);
    }
  return wf_output_finish (out, error) ? wf_cli_conclude (cli, violations, report)
                                       : WF_EXIT_BAD_INPUT;
}

static const GOptionEntry options[] = {
  { "curve", 0, 0, G_OPTION_ARG_NONE, &wants_curve,
    "Draw the block-size curve outside a terminal too" },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_calc_command = {
  .name = "calc",
  .summary = "Work out one launch, typed by hand",
  .examples = "  warpfit calc --arch sm_86 --threads 256 --registers 40\n"
              "  warpfit calc --gpu \"h100 80gb hbm3\" --threads 16x16 --registers 72 "
              "--dynamic-smem 48K\n"
              "  warpfit calc --arch 8.9 --registers 153 --total-threads 1000000 --format json\n",
  .formats = WF_REPORT_FORMATS,
  .product = WF_EXPORT_REPORT,
  .groups = WF_GROUP_KERNELS | WF_GROUP_CHECKS,
  .options = options,
  .run = run,
};
