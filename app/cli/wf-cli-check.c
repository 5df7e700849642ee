/* --check, and the flags that tighten it. */

#include "wf-cli.h"

#include "base/wf-limits.h"
#include "gate/wf-policy.h"

#define MAX_PRINTED_LINES 50

static struct
{
  gboolean check, no_spills;
  char *min_occupancy;
  GStrv policies;
} flags;

static WfGate gate = { WF_NO_LIMITS };

const GOptionEntry wf_cli_check_options[] = {
  { "check", 0, 0, G_OPTION_ARG_NONE, &flags.check,
    "Exit with 1 unless every kernel is known to launch" },
  { "min-occupancy", 0, 0, G_OPTION_ARG_FILENAME, &flags.min_occupancy,
    "The same, or if its occupancy is below this", "PERCENT" },
  { "no-spills", 0, 0, G_OPTION_ARG_NONE, &flags.no_spills, "The same, or if it may spill" },
  { "policy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.policies,
    "The same, with the limits and waivers of a CSV file", "FILE" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
wants_checks (void)
{
  return flags.check || flags.no_spills || flags.min_occupancy != NULL || flags.policies != NULL;
}

gboolean
wf_cli_parse_checks (WfCli *self, GError **error)
{
  self->is_gate = wants_checks ();
  if (flags.no_spills)
    gate.limits.values[WF_CHECK_SPILLS] = TRUE;
  if (flags.min_occupancy != NULL
      && !wf_check_parse_limit (WF_CHECK_OCCUPANCY, flags.min_occupancy,
                                &gate.limits.values[WF_CHECK_OCCUPANCY], error))
    {
      g_prefix_error (error, "--min-occupancy is “%s”: ", flags.min_occupancy);
      return FALSE;
    }
  if (flags.policies == NULL)
    return TRUE;
  if (flags.policies[1] != NULL)
    return wf_refuse (error, "--policy can be given once");
  gate.policy = wf_policy_load (flags.policies[0], self->catalog, error);
  return gate.policy != NULL && wf_cli_protect (self, (const char *const *)flags.policies, error);
}

WfGate *
wf_cli_get_gate (void)
{
  return &gate;
}

GArray *
wf_cli_check (const WfReport *report, const GArray *warnings)
{
  GArray *violations = wf_violations_new ();

  wf_gate_check_warnings (warnings, violations);
  if (wants_checks ())
    wf_gate_check_report (&gate, report, violations);
  return violations;
}

static void
warn_of_policy (void)
{
  g_autoptr (GPtrArray) rows = wf_policy_dup_unmatched (gate.policy);

  for (guint i = 0; i < MIN (rows->len, MAX_PRINTED_LINES); i++)
    {
      const WfPolicyRow *row = rows->pdata[i];
      g_autofree char *name = wf_text_dup_line (row->name, WF_SHOWN_NAME_CHARS);

      wf_cli_say ("warning: %s:%d: no kernel matches “%s”", flags.policies[0], row->line, name);
    }
}

/* Returns how many there were. Regressions are left out if the diff goes to stdout, where they are
 * already shown. */
static guint
say_violations (const WfCli *self, const GArray *violations, gboolean waived)
{
  guint n_found = 0;

  WF_FOREACH (const WfViolation, violation, violations)
    {
      g_autofree char *text = NULL, *line = NULL;

      if ((violation->waiver != NULL) != waived
          || (self->output_path == NULL && wf_violation_is_regression (violation))
          || n_found++ >= MAX_PRINTED_LINES)
        continue;
      text = wf_violation_dup_text (violation);
      line = wf_text_dup_line (text, G_MAXINT);
      wf_cli_say ("%s%s", violation->row == NULL ? "not checked: " : "", line);
    }
  if (n_found > MAX_PRINTED_LINES)
    wf_cli_say ("and %s more; --format json lists them all",
                WF_COUNT (n_found - MAX_PRINTED_LINES));
  return n_found;
}

static void
say_failure (const GArray *violations, const WfReport *report)
{
  g_autoptr (GHashTable) failed = g_hash_table_new (NULL, NULL);
  guint n_removed = 0;

  WF_FOREACH (const WfViolation, violation, violations)
    if (violation->waiver == NULL && violation->check == WF_CHECK_REMOVED)
      n_removed++;
    else if (violation->waiver == NULL && violation->row != NULL
             && violation->check != WF_CHECK_COMPLETE)
      g_hash_table_add (failed, GUINT_TO_POINTER (violation->row->kernel));
  if (g_hash_table_size (failed) > 0)
    wf_cli_say ("%s of %s failed the check", WF_COUNT (g_hash_table_size (failed)),
                WF_PLURAL (report->kernels->len, "kernel"));
  else if (n_removed > 0)
    wf_cli_say ("the check failed: the new build lacks %s", WF_PLURAL (n_removed, "kernel"));
  else
    wf_cli_say ("the check failed, because not everything could be checked");
}

WfExit
wf_cli_conclude (const WfCli *self, const GArray *violations, const WfReport *report)
{
  if (violations == NULL)
    return WF_EXIT_DONE;
  if (gate.policy != NULL && self->patterns == NULL)
    warn_of_policy ();
  say_violations (self, violations, TRUE);
  if (say_violations (self, violations, FALSE) > 0)
    say_failure (violations, report);
  return wf_violations_pass (violations) ? WF_EXIT_DONE : WF_EXIT_CHECK_FAILED;
}
