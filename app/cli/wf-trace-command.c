#include "wf-cli-program.h"

static char *top_text;
static guint top;

static void
show (GString *out, const WfCli *cli, const WfTrace *trace, const WfReport *report, WfFormat format)
{
  g_autoptr (WfReport) shown = wf_report_new_of_worst (report, top, FALSE);

  wf_report_append_text (out, shown, format);
}

static WfExit
run (WfCli *cli, GError **error)
{
  return wf_cli_parse_top (top_text, &top, error)
             ? wf_program_run (cli, NULL, &(WfPresenter){ .show = show }, error)
             : WF_EXIT_BAD_INPUT;
}

static const GOptionEntry options[] = {
  { "top", 0, 0, G_OPTION_ARG_FILENAME, &top_text, "Show only N kernels; the file has them all",
    "N" },
  G_OPTION_ENTRY_NULL,
};

const WfCommand wf_trace_command = {
  .name = "trace",
  .arguments = "-- PROGRAM [ARG]...",
  .summary = "Run a program as it is, and judge each kernel at its real launch",
  .examples = "  warpfit trace -- ./app --size 4096\n"
              "  warpfit trace -o train.json --duration 60 --top 15 -- python3 train.py\n"
              "  warpfit trace --host gpu-server --directory work/app -o after.json -- ./app\n"
              "  mpirun -n 8 warpfit trace -o 'trace-%r.json' -- ./app\n",
  .formats = WF_REPORT_FORMATS | 1U << WF_FORMAT_LAUNCHES,
  .product = WF_EXPORT_REPORT,
  .groups = WF_GROUP_CHOICE | WF_GROUP_CHECKS | WF_GROUP_HOST,
  .tail = WF_TAIL_PROGRAM,
  .options = options,
  .shared_options = wf_program_options,
  .run = run,
};
