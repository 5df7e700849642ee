#include "wf-cli.h"

#include "input/wf-source-file.h"

/* With --kernel, the rest of a large module need never be assembled. A .cu file is read whole, for
 * its launch sites. */
static WfReport *
load_ptx (WfCli *cli, char **out_ptx, GError **error)
{
  g_autoptr (WfLaunchList) launches
      = wf_source_file_read_ptx (cli->paths[0], cli->report.patterns, &cli->read, out_ptx, error);
  g_autoptr (WfReport) report = NULL;

  if (launches == NULL)
    g_prefix_error (error, "%s: ", cli->paths[0]);
  else if (wf_launch_list_get_length (launches) == 0 && cli->patterns == NULL)
    wf_refuse (error, "%s: no kernel found: it compiles to no __global__ function", cli->paths[0]);
  else if (wf_cli_complete (cli, launches, error))
    report = wf_report_new (launches, cli->catalog, &cli->report);
  return report != NULL && wf_cli_accept (cli, report, error) ? g_steal_pointer (&report) : NULL;
}

/* Sites that launch a kernel with the same block and shared memory would repeat one sweep. */
static WfReport *
dup_one_row_per_block (const WfReport *report)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  WF_FOREACH (const WfRow, row, report->rows)
    if (g_hash_table_add (seen, g_strdup_printf ("%u %d %d", row->kernel, row->demand.threads,
                                                 row->demand.dynamic_smem)))
      g_ptr_array_add (rows, (gpointer)row);
  return wf_report_new_of_rows (report, rows);
}

static void
warn_of_omissions (const WfReport *report, const GArray *steps)
{
  guint n_left = 0;

  WF_FOREACH (const WfRow, row, report->rows)
    n_left += row->evaluated;
  WF_FOREACH (const WfBoundsStep, step, steps)
    n_left -= step->min_blocks == 0;
  if (n_left > 0)
    wf_cli_say ("warning: %s left out, for lack of PTX; -lineinfo keeps a copy of it",
                WF_PLURAL (n_left, "kernel"));
}

static WfExit
run (WfCli *cli, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (WfReport) whole = NULL;
  g_autoptr (WfReport) report = NULL;
  g_autoptr (GArray) steps = NULL;
  g_autofree char *ptx = NULL;

  if (g_strv_length (cli->paths) != 1 || !wf_bounds_can_sweep (cli->paths[0]))
    return wf_cli_refuse (error, "bounds takes one .cu or .ptx file, or a binary that has PTX");

  whole = g_str_has_suffix (cli->paths[0], ".ptx")
              ? load_ptx (cli, &ptx, error)
              : wf_cli_load (cli, (const char *const *)cli->paths, error);
  report = whole != NULL ? dup_one_row_per_block (whole) : NULL;
  steps = report != NULL ? wf_bounds_sweep (cli->paths[0], ptx, report, FALSE, &cli->read, error)
                         : NULL;
  if (steps == NULL)
    return WF_EXIT_BAD_INPUT;

  warn_of_omissions (report, steps);
  wf_export_bounds (out, report, steps, cli->format);
  return wf_cli_write (cli, out, error) ? WF_EXIT_DONE : WF_EXIT_BAD_INPUT;
}

const WfCommand wf_bounds_command = {
  .name = "bounds",
  .arguments = "FILE.cu|FILE.ptx|BINARY",
  .summary = "Weigh occupancy against spills, by recompiling under launch bounds",
  .examples = "  warpfit bounds kernels.cu --arch sm_90 --threads 256\n"
              "  warpfit bounds libkernels.so --kernel 'attention*' --threads 128\n"
              "  warpfit bounds kernels.cu --gpu \"rtx 4090\" --kernel softmax -- -O3 -Iinclude\n",
  .formats = WF_TEXT_FORMATS,
  .groups = WF_GROUP_KERNELS,
  .tail = WF_TAIL_COMPILER_FLAGS,
  .run = run,
};
