#include "wf-cli-present.h"

#include <stdio.h>

/* An unfinished trace is saved again once the run is a tenth older. So little is ever lost, and a
 * large job does not load its shared file system. */
#define SAVES_PER_AGE 10
#define LEAST_SAVE_US G_USEC_PER_SEC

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

void
wf_cli_save_unfinished (const WfCli *cli, WfRecording *recording)
{
  static gint64 started_us, due_us;
  const gint64 now_us = g_get_monotonic_time ();
  g_autoptr (WfReport) report = NULL;

  if (recording->trace->n_launching == 0 || now_us < due_us)
    return;
  started_us = started_us > 0 ? started_us : now_us;
  due_us = now_us + MAX (LEAST_SAVE_US, (now_us - started_us) / SAVES_PER_AGE);
  wf_recording_update (recording);
  if (!wf_trace_conclude (recording->trace, NULL))
    return;
  report = evaluate (cli, recording->trace);
  /* If this fails, so will the last save, which says why. */
  save (cli, recording->trace, report, NULL, NULL);
}

/* The tables of a whole job would bury one another, so most ranks only save theirs. */
static gboolean
shows_table (const WfCli *cli, const WfTrace *trace)
{
  if (cli->place.part != WF_PART_EVERY_RANK || cli->place.rank.index == 0
      || cli->output_path == NULL)
    return TRUE;
  WF_FOREACH_LAUNCH (launch, trace->launches)
    if (wf_launch_was_refused (launch))
      return TRUE;
  return FALSE;
}

static void
say_where_saved (const WfCli *cli)
{
  if (cli->place.part == WF_PART_EVERY_RANK && cli->place.rank.index == 0
      && cli->output_path != NULL)
    wf_cli_say ("saved %s. Each rank has such a file, and “warpfit report” merges them",
                cli->output_path);
}

WfExit
wf_cli_present_idle_rank (const WfCli *cli, const WfTrace *trace, const GError *absence,
                          GError **error)
{
  g_autoptr (WfReport) report
      = wf_report_new (trace->launches, cli->catalog, &(WfReportOptions){ WF_NO_TARGET });

  wf_cli_say ("%s", absence->message);
  if (cli->output_path != NULL && !save (cli, trace, report, NULL, error))
    return WF_EXIT_BAD_INPUT;
  say_where_saved (cli);
  return WF_EXIT_DONE;
}

WfExit
wf_cli_present (const WfCli *cli, const WfTrace *trace, const WfPresenter *presenter,
                GError **error)
{
  g_autoptr (GString) table = g_string_new (NULL);
  g_autoptr (WfReport) report = evaluate (cli, trace);
  g_autoptr (GArray) violations = cli->is_gate ? wf_cli_check (report, report->warnings) : NULL;
  /* The file comes first, because stderr may be a pipe that nobody reads any more. */
  const gboolean is_saved
      = cli->output_path == NULL
        || (cli->format == WF_FORMAT_PATCH ? presenter->save_patch (cli, trace, error)
                                           : save (cli, trace, report, violations, error));

  presenter->show (table, cli, trace, report,
                   cli->output_path == NULL ? cli->format : WF_FORMAT_TABLE);
  wf_progress_report (wf_cli_get_progress (), "", 0, 0);
  if (shows_table (cli, trace) || !is_saved)
    fprintf (stderr, "\n%s%s", table->str,
             report->warnings->len > 0 || violations != NULL
                     || cli->place.part == WF_PART_EVERY_RANK
                 ? "\n"
                 : "");
  if (is_saved)
    say_where_saved (cli);
  wf_cli_say_warnings (cli, report->warnings);
  wf_cli_say_missing_sizes (cli, report);
  return is_saved ? wf_cli_conclude (cli, violations, report) : WF_EXIT_BAD_INPUT;
}
