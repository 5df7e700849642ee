/* --check, and the flags that tighten it. */

#include "wf-cli.h"

#include "advice/wf-check.h"
#include "model/wf-demangle.h"

#define MAX_PRINTED_FAILURES 50

static gboolean wants_check;
static WfCheck check;

static gboolean
parse_min_occupancy (const char *flag, const char *text, gpointer data, GError **error)
{
  char *end;
  const double percent = g_ascii_strtod (text, &end);

  if (end == text || (*end != '\0' && !g_str_equal (end, "%")) || !(percent >= 0 && percent <= 100))
    return wf_refuse (error, "%s is “%s”: expected a percentage from 0 to 100", flag, text);
  check.min_occupancy_percent = percent;
  wants_check = TRUE;
  return TRUE;
}

const GOptionEntry wf_cli_check_options[] = {
  { "check", 0, 0, G_OPTION_ARG_NONE, &wants_check, "Exit with 1 if a kernel cannot launch" },
  { "min-occupancy", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_min_occupancy,
    "The same, or if its occupancy is below this", "PERCENT" },
  { "no-spills", 0, 0, G_OPTION_ARG_NONE, &check.no_spills, "The same, or if it spills" },
  G_OPTION_ENTRY_NULL,
};

WfExit
wf_cli_check (const WfReport *report)
{
  guint n_failed = 0, n_unstated = 0;

  if (!wants_check && !check.no_spills)
    return WF_EXIT_DONE;

  for (guint i = 0; i < report->kernels->len; i++)
    {
      const WfKernel *kernel = wf_report_get_kernel (report, i);
      const WfRow *row = kernel->rows[0];
      g_autofree char *failure = NULL, *name = NULL;

      for (guint j = 0; j < kernel->n_rows && failure == NULL; j++)
        failure = wf_check_dup_failure (&check, kernel->rows[j]);

      n_unstated += row->use->build.spill_stores == WF_UNKNOWN;
      if (failure == NULL || n_failed++ >= MAX_PRINTED_FAILURES)
        continue;
      name = wf_name_dup_short (wf_use_get_title (row->use), 60);
      wf_cli_say ("%s%s%s: %s", name, row->judged ? " on " : "",
                  row->judged ? row->target.arch->name : "", failure);
    }

  if (check.no_spills && n_unstated > 0)
    wf_cli_say ("warning: --no-spills cannot check %s, as only ptxas -v reports spills",
                WF_PLURAL (n_unstated, "kernel"));
  if (n_failed == 0)
    return WF_EXIT_DONE;
  wf_cli_say ("%s of %s failed the check", WF_COUNT (n_failed),
              WF_PLURAL (report->kernels->len, "kernel"));
  return WF_EXIT_CHECK_FAILED;
}
