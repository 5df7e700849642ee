#include "wf-cli.h"

/* --kernel may match on one side only, for a kernel that was added or removed. */
static WfReport *
load_side (WfCli *cli, const char *path, GError **error)
{
  const char *const paths[] = { path, NULL };
  g_autoptr (WfUseList) uses = wf_cli_read (cli, paths, error);

  return uses != NULL ? wf_report_new (uses, cli->catalog, &cli->report) : NULL;
}

static WfExit
run (WfCli *cli, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (WfReport) before = NULL;
  g_autoptr (WfReport) after = NULL;
  g_autoptr (GArray) warnings = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  g_autoptr (GArray) changes = NULL;

  if (g_strv_length (cli->paths) != 2)
    return wf_cli_refuse (error, "diff takes two inputs: warpfit diff OLD NEW");
  before = load_side (cli, cli->paths[0], error);
  after = before != NULL ? load_side (cli, cli->paths[1], error) : NULL;
  if (after == NULL)
    return WF_EXIT_BAD_INPUT;

  wf_cli_accept (cli, before, NULL);
  if (!wf_cli_accept (cli, after, before->rows->len == 0 ? error : NULL) && before->rows->len == 0)
    return WF_EXIT_BAD_INPUT;

  changes = wf_diff_new (before, after);
  g_array_append_vals (warnings, before->warnings->data, before->warnings->len);
  g_array_append_vals (warnings, after->warnings->data, after->warnings->len);
  wf_export_diff (out, changes, warnings, cli->format);
  if (!wf_cli_write (cli, out, error))
    return WF_EXIT_BAD_INPUT;

  for (guint i = 0; i < changes->len; i++)
    if (g_array_index (changes, WfChange, i).kind == WF_CHANGE_REGRESSED)
      return WF_EXIT_CHECK_FAILED;
  return WF_EXIT_DONE;
}

const WfCommand wf_diff_command = {
  .name = "diff",
  .arguments = "OLD NEW",
  .summary = "Show what a rebuild changed, and exit with 1 for a regression",
  .examples = "  warpfit diff before.log after.log\n"
              "  warpfit report build.log -o baseline.json\n"
              "  warpfit diff baseline.json build.log --format markdown\n",
  .formats = WF_TEXT_FORMATS,
  .groups = WF_GROUP_KERNELS,
  .tail = WF_TAIL_COMPILER_FLAGS,
  .run = run,
};
