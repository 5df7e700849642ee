#include "wf-cli-present.h"

#include <stdio.h>

/* A run may take hours, so a file that cannot be written is refused before the run starts. */
gboolean
wf_program_prepare_output (WfCli *cli, const WfTraceRequest *request, GError **error)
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

/* The table goes to stderr, so that it cannot mix with the program's own output. */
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
  /* No progress is passed, so that the results are still saved after Ctrl+C has ended the run. */
  g_autoptr (WfOutput) out = wf_output_new (cli->output_path, NULL);

  wf_export_trace (out, trace, report, violations, cli->format);
  return wf_output_finish (out, error);
}

/* If --kernel and --exclude leave nothing, all kernels are reported, so that the run is not
 * wasted. */
static WfReport *
evaluate (const WfCli *cli, const WfTrace *trace)
{
  g_autoptr (WfReport) chosen = wf_report_new (trace->launches, cli->catalog, &cli->report);

  if (chosen->rows->len > 0)
    return g_steal_pointer (&chosen);
  wf_launch_list_miss (trace->launches, NULL, 0,
                       "--kernel and --exclude leave no kernel, so all are kept");
  return wf_report_new (trace->launches, cli->catalog,
                        &(WfReportOptions){ WF_NO_TARGET, .remedies = &wf_cli_remedies });
}

WfExit
wf_program_present (const WfProgramJob *self, const WfTrace *trace, GError **error)
{
  const WfCli *cli = self->cli;
  g_autoptr (WfReport) report = evaluate (cli, trace);
  g_autoptr (GArray) violations = cli->is_gate ? wf_cli_check (report, report->warnings) : NULL;
  /* The file comes first, because stderr may be a pipe that nobody reads any more. */
  const gboolean is_saved
      = cli->output_path == NULL || save (cli, trace, report, violations, error);

  show (self, report);
  if (report->warnings->len > 0 || violations != NULL)
    fputc ('\n', stderr);
  wf_cli_say_warnings (cli, report->warnings);
  wf_cli_say_missing_sizes (cli, report);
  return is_saved ? wf_cli_conclude (cli, violations, report) : WF_EXIT_BAD_INPUT;
}
