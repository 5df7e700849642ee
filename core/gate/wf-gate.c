#include "gate/wf-gate.h"

#include "advice/wf-problems.h"
#include "base/wf-arrays.h"

static void
clear_violation (gpointer data)
{
  const WfViolation *violation = data;

  g_free (violation->text);
}

GArray *
wf_violations_new (void)
{
  return wf_array_new (sizeof (WfViolation), clear_violation);
}

/* Takes @text. Returns the reason of the waiver, or NULL. */
static const char *
add (const WfGate *self, GArray *violations, WfCheck check, const WfRow *row, char *text)
{
  const WfPolicyRow *waiver = wf_policy_find_waiver (self->policy, check, row);
  const WfLocation location = check == WF_CHECK_SPILLS ? wf_launch_get_spill_location (row->launch)
                                                       : wf_launch_get_place (row->launch);
  const WfViolation violation
      = { check, row, location, g_steal_pointer (&text), waiver != NULL ? waiver->reason : NULL };

  g_array_append_val (violations, violation);
  return violation.waiver;
}

static void
add_gap (GArray *violations, WfLocation location, const char *text)
{
  const WfViolation violation = { WF_CHECK_COMPLETE, NULL, location, g_strdup (text) };

  g_array_append_val (violations, violation);
}

void
wf_gate_check_warnings (const GArray *warnings, GArray *violations)
{
  WF_FOREACH (const WfWarning, warning, warnings)
    if (warning->kind == WF_WARNING_GAP)
      add_gap (violations, warning->location, warning->text);
}

static char *
dup_failure (const WfGate *self, WfCheck check, const WfRow *row)
{
  const WfPolicyRow *rule;
  g_autofree char *failure = NULL;

  if (check == WF_CHECK_LAUNCH)
    return wf_check_dup_failure (check, NAN, row);
  rule = wf_policy_find_limit (self->policy, check, row);
  if (rule != NULL)
    failure = wf_check_dup_failure (check, rule->limits.values[check], row);
  if (failure != NULL && wf_policy_find_waiver (self->policy, check, row) != NULL)
    return g_steal_pointer (&failure);
  if (failure != NULL)
    return g_strdup_printf ("%s Policy: %s", failure, rule->reason);
  return isnan (self->limits.values[check])
             ? NULL
             : wf_check_dup_failure (check, self->limits.values[check], row);
}

static gboolean
check_kernel (const WfGate *self, WfCheck check, const WfKernel *kernel, GArray *violations)
{
  for (guint i = 0; i < kernel->n_rows; i++)
    {
      char *failure = dup_failure (self, check, kernel->rows[i]);

      if (failure != NULL)
        {
          add (self, violations, check, kernel->rows[i], failure);
          return FALSE;
        }
    }
  return TRUE;
}

/* A check that the policy waives needs no launch. */
static char *
dup_caveat (const WfGate *self, WfCheck check, const WfRow *row)
{
  const gboolean has_limit = check != WF_CHECK_LAUNCH;
  const WfPolicyRow *rule = has_limit ? wf_policy_find_limit (self->policy, check, row) : NULL;
  char *caveat = NULL;

  if (wf_policy_find_waiver (self->policy, check, row) != NULL)
    return NULL;
  if (rule != NULL)
    caveat = wf_check_dup_caveat (check, rule->limits.values[check], row);
  return caveat != NULL
             ? caveat
             : wf_check_dup_caveat (check, has_limit ? self->limits.values[check] : NAN, row);
}

/* Adds one violation if any of the @checks, a bit for each, cannot pass without knowing more of the
 * kernel's launch. Returns whether it did. */
static gboolean
check_launch_is_known (const WfGate *self, guint checks, const WfKernel *kernel, GArray *violations)
{
  for (WfCheck check = 0; check <= WF_CHECK_LAUNCH; check++)
    for (guint i = 0; (checks & 1U << check) && i < kernel->n_rows; i++)
      {
        char *caveat = dup_caveat (self, check, kernel->rows[i]);

        if (caveat != NULL)
          {
            add (self, violations, WF_CHECK_COMPLETE, kernel->rows[i], caveat);
            return TRUE;
          }
      }
  return FALSE;
}

/* Adds one violation if the kernel's figures may still grow, and one of the @checks that it has
 * passed depends on them. Returns whether it did. */
static gboolean
check_is_linked (const WfGate *self, guint checks, const WfRow *row, GArray *violations)
{
  if (!(row->launch->build.facts & WF_FACT_UNLINKED))
    return FALSE;
  for (WfCheck check = 0; check <= WF_CHECK_LAUNCH; check++)
    if ((checks & 1U << check) && check != WF_CHECK_SPILLS
        && wf_policy_find_waiver (self->policy, check, row) == NULL
        && (check == WF_CHECK_LAUNCH || !isnan (self->limits.values[check])
            || wf_policy_find_limit (self->policy, check, row) != NULL))
      {
        add (self, violations, WF_CHECK_COMPLETE, row,
             g_strdup_printf ("It is not linked yet, and may fail the check “%s” once it is.",
                              wf_check_get_key (check)));
        return TRUE;
      }
  return FALSE;
}

void
wf_gate_check_report (const WfGate *self, const WfReport *report, GArray *violations)
{
  const guint first = violations->len;
  guint n_unknown = 0;

  WF_FOREACH (const WfKernel, kernel, report->kernels)
    {
      guint unfailed = (guint)check_kernel (self, WF_CHECK_LAUNCH, kernel, violations)
                       << WF_CHECK_LAUNCH;

      for (WfCheck check = 0; check < WF_N_LIMITS; check++)
        unfailed |= (guint)check_kernel (self, check, kernel, violations) << check;
      if (!check_is_linked (self, unfailed, kernel->rows[0], violations))
        n_unknown += check_launch_is_known (self, unfailed, kernel, violations);
    }

  /* The remedy is given once, and ahead of the kernels, since a long list is cut short. */
  if (n_unknown > 0)
    {
      g_autofree char *text
          = g_strdup_printf ("the launch of %s is not known.", WF_PLURAL (n_unknown, "kernel"));
      const WfViolation summary
          = { WF_CHECK_COMPLETE,
              .text = wf_remedies_dup_text (report->remedies, WF_REMEDY_GIVE_LAUNCHES, text) };

      g_array_insert_val (violations, first, summary);
    }
}

/* A new kernel's spills are no regression where the policy allows that kernel to spill. */
static const char *
add_new_kernel (const WfGate *self, const WfChange *change, const char *details, GArray *violations)
{
  const WfRow *row = &change->after;
  const WfPolicyRow *limit = wf_policy_find_limit (self->policy, WF_CHECK_SPILLS, row);
  const WfPolicyRow *waiver = wf_policy_find_waiver (self->policy, WF_CHECK_SPILLS, row);
  WfViolation *violation;

  add (self, violations, WF_CHECK_REGRESSION, row, g_strdup_printf ("It is new, and %s.", details));
  violation = &g_array_index (violations, WfViolation, violations->len - 1);
  if (waiver == NULL && limit != NULL && limit->limits.values[WF_CHECK_SPILLS] == 0)
    waiver = limit;
  if (violation->waiver == NULL && waiver != NULL && !wf_row_has_error (row))
    violation->waiver = waiver->reason;
  return violation->waiver;
}

static void
check_change (const WfGate *self, WfChange *change, GArray *violations)
{
  const WfRow *row = wf_change_get_newest (change);
  const gboolean is_changed
      = change->kind == WF_CHANGE_CHANGED || change->kind == WF_CHANGE_IMPROVED;
  g_autofree char *details = change->kind != WF_CHANGE_NONE ? wf_change_dup_text (change) : NULL;

  if (change->kind == WF_CHANGE_REGRESSED)
    change->waiver
        = add (self, violations, change->is_trade ? WF_CHECK_TRADE : WF_CHECK_REGRESSION, row,
               g_strdup_printf ("%s %s.", change->is_trade ? "It made" : "It regressed:", details));
  else if (wf_change_is_regression (change))
    change->waiver = add_new_kernel (self, change, details, violations);
  else if (change->kind == WF_CHANGE_REMOVED && self->requires_all && !change->is_launch_only)
    change->waiver
        = add (self, violations, WF_CHECK_REMOVED, row, g_strdup ("It is not in the new build."));
  else if (is_changed && !(change->before.evaluated && change->after.evaluated))
    add (self, violations, WF_CHECK_COMPLETE, row,
         g_strdup_printf ("It has no occupancy to compare, and it changed: %s.", details));
  else if (is_changed && wf_launch_lacks_dynamic_smem (row->launch)
           && wf_launch_lacks_dynamic_smem (change->before.launch)
           && change->after.demand.static_smem > change->before.demand.static_smem
           && wf_policy_find_waiver (self->policy, WF_CHECK_REGRESSION, row) == NULL)
    add (self, violations, WF_CHECK_COMPLETE, row,
         g_strdup (
             "Its static shared memory grew, and what that costs depends on its dynamic shared "
             "memory, which no input gives."));

  if (change->has_new_arguments && self->requires_all)
    add (self, violations, WF_CHECK_REMOVED, &change->before,
         g_strdup ("It is not in the new build."));
}

static void
check_time (const WfGate *self, const WfChange *change, GArray *violations)
{
  const WfTimeChange *time = &change->time;

  if (change->leads && wf_time_change_is_slower (time)
      && time->percent > self->max_slowdown_percent)
    add (self, violations, WF_CHECK_SLOWDOWN, &change->after,
         g_strdup_printf (
             "A launch takes %s, up from %s: %s slower, beyond the limit of %s and the "
             "noise of %s.",
             wf_word_duration ((gint64)time->after_ns).text,
             wf_word_duration ((gint64)time->before_ns).text, WF_PERCENT (time->percent),
             WF_PERCENT (self->max_slowdown_percent), WF_PERCENT (time->noise_percent)));
}

void
wf_gate_check_changes (const WfGate *self, GArray *changes, GArray *violations)
{
  WF_FOREACH (WfChange, change, changes)
    {
      /* The result is not needed. The search marks the policy's rows that name this kernel, so that
       * they are not reported as unmatched. */
      wf_policy_find_waiver (self->policy, WF_CHECK_REGRESSION, wf_change_get_newest (change));
      check_change (self, change, violations);
      if (self->limits_slowdown)
        check_time (self, change, violations);
    }
  if (self->limits_slowdown && wf_diff_has_pairs (changes) && !wf_diff_has_times (changes))
    add_gap (violations, (WfLocation){ 0 }, "no time could be compared, which takes two traces");
  if (!wf_diff_has_pairs (changes))
    add_gap (violations, (WfLocation){ 0 },
             "no kernel could be compared, as none has the same name and architecture in both");
}

gboolean
wf_violations_pass (const GArray *violations)
{
  WF_FOREACH (const WfViolation, violation, violations)
    if (violation->waiver == NULL)
      return FALSE;
  return TRUE;
}

char *
wf_violation_dup_text (const WfViolation *self)
{
  const WfArch *arch = self->row != NULL ? self->row->target.arch : NULL;

  if (self->row == NULL)
    return wf_warning_dup_text (&(WfWarning){ self->text, self->location });
  return g_strconcat (wf_row_get_label (self->row), arch != NULL ? " on " : "",
                      arch != NULL ? arch->name : "", ": ", self->text,
                      self->waiver != NULL ? " Waived: " : NULL, self->waiver, NULL);
}
