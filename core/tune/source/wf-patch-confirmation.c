#include "tune/source/wf-patch-confirmation.h"

#include "project/patch/wf-patch-plan.h"
#include "tune/search/wf-confirmation.h"

/* While a gain is in doubt, this many more pairs are run before it is looked at again. */
#define MORE_PAIRS 3

typedef struct
{
  WfVariantTrials *trials;
  GArray *changes;
  WfSourceVariant *patched;
  const WfWorktree *worktree;
  GPtrArray *before, *after; /* The runs of each pair. */
} Confirmation;

typedef struct
{
  double before[WF_MAX_PAIRS], after[WF_MAX_PAIRS];
} Times;

static void
clear_change (WfPatchChange *change)
{
  g_free (change->place);
  g_free (change->text);
  g_free (change->snippet);
  g_free (change->reason);
  g_ptr_array_unref (change->edits);
}

GArray *
wf_patch_changes_new (void)
{
  return wf_array_new (sizeof (WfPatchChange), (GDestroyNotify)clear_change);
}

static void
drop (WfPatchChange *change, char *reason)
{
  if (change->reason == NULL)
    change->reason = g_steal_pointer (&reason);
  g_free (reason);
}

/* The changes that were tried together with the constants are the likelier cause, and go first. */
static void
drop_failed (const Confirmation *self, gboolean drops_all)
{
  gboolean has_others = FALSE;

  WF_FOREACH (const WfPatchChange, change, self->changes)
    has_others |= change->reason == NULL && change->replayed != NULL && !drops_all;
  WF_FOREACH (WfPatchChange, change, self->changes)
    if (change->replayed != NULL || !has_others)
      drop (change,
            g_strconcat (drops_all ? "" : "with the whole patch, ",
                         self->patched->detail != NULL ? self->patched->detail : "it was stopped",
                         NULL));
}

static Times
sum_times (const Confirmation *self, const gboolean *reaches)
{
  Times times = { 0 };

  for (guint i = 0; i < self->after->len; i++)
    {
      times.before[i] = MAX (wf_program_run_sum_ns (self->before->pdata[i], reaches), 1);
      times.after[i] = MAX (wf_program_run_sum_ns (self->after->pdata[i], reaches), 1);
    }
  return times;
}

static WfMeasuredGain
measure (const Confirmation *self, const gboolean *reaches)
{
  const guint n_pairs = self->after->len;
  Times times = sum_times (self, reaches);
  /* It comes first, because a median sorts its values. */
  const WfRatio speedup = wf_ratio_of_pairs (times.before, times.after, n_pairs);

  return (WfMeasuredGain){ NULL, (gint64)wf_median (times.before, n_pairs),
                           (gint64)wf_median (times.after, n_pairs), speedup };
}

/* The interval alone lets up to one in 25 noisy programs through, since it is looked at again after
 * every few pairs. */
static gboolean
surely_gains (const Confirmation *self, const WfPatchChange *change)
{
  const Times times = sum_times (self, change->reaches);

  return wf_ratio_of_pairs (times.before, times.after, self->after->len).low >= WF_LEAST_SPEEDUP
         && wf_is_surely_below (times.after, times.before, self->after->len);
}

static gboolean
is_in_doubt (const Confirmation *self)
{
  WF_FOREACH (const WfPatchChange, change, self->changes)
    if (change->reason == NULL && measure (self, change->reaches).speedup.ratio >= WF_LEAST_SPEEDUP
        && !surely_gains (self, change))
      return TRUE;
  return FALSE;
}

/* Every run is checked, the original's too, so that a rare race has more chances to show. */
static gboolean
add_run (const Confirmation *self, gboolean is_patched)
{
  g_autoptr (WfSourceVariant) checked = wf_source_variant_new (NULL);
  g_autoptr (GError) error = NULL;
  const WfWorktree *worktree = is_patched ? self->worktree : self->trials->original;
  WfProgramRun *run = wf_program_runner_run (self->trials->runner, worktree, NULL, &error);
  gboolean is_aligned;

  if (run == NULL)
    return wf_source_variant_fail (self->patched, WF_VARIANT_TIMED_OUT,
                                   "the runs that confirm it did not finish (%s)", error->message);
  g_ptr_array_add (is_patched ? self->after : self->before, run);
  return wf_run_check_compare (self->trials->check, worktree, run, checked, &is_aligned)
         || wf_source_variant_fail (
             self->patched, checked->result, "%s%s",
             is_patched ? "" : "the original differed from itself: ", checked->detail);
}

static gboolean
has_time_for_more (const Confirmation *self)
{
  const WfProgramRunner *runner = self->trials->runner;

  return self->after->len < WF_MAX_PAIRS
         && runner->end_us - g_get_monotonic_time () > 3 * runner->usual_us * MORE_PAIRS;
}

/* Every other pair starts with the patched program, so that a drift affects both alike. */
static gboolean
run_pairs (const Confirmation *self)
{
  for (guint i = 0;
       i < WF_MIN_PAIRS || i % MORE_PAIRS != 0 || (has_time_for_more (self) && is_in_doubt (self));
       i++)
    if (!add_run (self, i % 2 == 1) || !add_run (self, i % 2 == 0))
      return FALSE;
  return TRUE;
}

/* A flag for each kernel that a change of the patch reaches. */
static gboolean *
dup_reaches (const Confirmation *self, guint n_kernels)
{
  gboolean *reaches = g_new0 (gboolean, n_kernels + 1);

  WF_FOREACH (const WfPatchChange, change, self->changes)
    for (guint i = 0; change->reason == NULL && i < n_kernels; i++)
      reaches[i] |= change->reaches[i];
  return reaches;
}

/* Whether the other kernels may have left at least half of the time that the changed ones saved. */
static gboolean
keeps_gain (const Confirmation *self, const WfMeasuredGain *program)
{
  const guint n_kernels = ((const WfProgramRun *)self->after->pdata[0])->kernels->len;
  g_autofree gboolean *reaches = dup_reaches (self, n_kernels);
  const WfMeasuredGain changed = measure (self, reaches);

  return (double)program->original_ns * (1 - 1 / program->speedup.high)
         >= (double)changed.original_ns * (1 - 1 / changed.speedup.low) / 2;
}

static char *
describe_loss (const char *subject, WfRatio speedup)
{
  return g_strdup_printf ("its gain did not survive the rebuild: %s %s× as fast (%s to %s)",
                          subject, wf_word_fixed (speedup.ratio, 2).text,
                          wf_word_fixed (speedup.low, 2).text,
                          wf_word_fixed (speedup.high, 2).text);
}

/* Returns whether every change holds. */
static gboolean
drop_slow (const Confirmation *self)
{
  const WfMeasuredGain program = measure (self, NULL);
  const gboolean is_kept = keeps_gain (self, &program);
  gboolean all_hold = TRUE;

  WF_FOREACH (WfPatchChange, change, self->changes)
    {
      WfRatio own;

      if (change->reason != NULL)
        continue;
      own = measure (self, change->reaches).speedup;
      if (own.low < WF_LEAST_SPEEDUP)
        drop (change, describe_loss ("its kernels were", own));
      else if (!surely_gains (self, change))
        drop (change, g_strdup ("its gain may be luck: the times vary too much from run to run"));
      else if (!is_kept)
        drop (change, describe_loss ("the program was", program.speedup));
      all_hold &= change->reason == NULL;
    }
  return all_hold;
}

static void
fill_gains (const Confirmation *self, WfSourceTuning *out)
{
  g_autofree gboolean *one = g_new0 (gboolean, out->kernels->len + 1),
                      *reaches = dup_reaches (self, out->kernels->len);

  out->program = measure (self, NULL);
  out->program.is_changed = TRUE;
  out->n_pairs = (int)self->after->len;
  for (guint i = 0; i < out->kernels->len; i++)
    {
      WfMeasuredGain *gain = &g_array_index (out->kernels, WfMeasuredGain, i);
      WfMeasuredGain measured;

      one[i] = TRUE;
      measured = measure (self, one);
      one[i] = FALSE;
      *gain = (WfMeasuredGain){ gain->name,       measured.original_ns, measured.patched_ns,
                                measured.speedup, reaches[i],           gain->note };
    }
}

/* Fills in the patched variant's edits, and returns the variant that it has to be audited against.
 * It is NULL if the edits are just those of @audited. */
static const WfSourceVariant *
gather_edits (const Confirmation *self, const WfSourceVariant *original, WfSourceVariant *audited)
{
  gboolean has_all_constants = TRUE, has_others = FALSE;

  WF_FOREACH (WfPatchChange, change, self->changes)
    {
      if (change->reason == NULL && !wf_patch_merge (self->patched->edits, change->edits))
        drop (change, g_strdup (WF_SAME_TEXT));
      has_all_constants &= change->replayed != NULL || change->reason == NULL;
      has_others |= change->replayed != NULL && change->reason == NULL;
    }
  return !has_all_constants ? original : has_others ? audited : NULL;
}

static gboolean
audit (const Confirmation *self, const WfSourceVariant *base)
{
  gboolean passes;

  self->patched->run = self->after->pdata[0];
  wf_source_variant_judge (self->patched, base);
  passes = wf_work_audit_check (self->trials->audit, self->patched, base, self->worktree);
  self->patched->run = NULL;
  return passes;
}

/* Returns whether the changes that have no reason are confirmed. */
static gboolean
confirm (Confirmation *self, const WfSourceVariant *original, WfSourceVariant *audited)
{
  const WfSourceVariant *base = gather_edits (self, original, audited);

  if (self->patched->edits->len == 0)
    return TRUE;
  self->worktree = wf_variant_trials_build (self->trials, base != NULL ? self->patched : audited);
  if (self->worktree != NULL && run_pairs (self))
    {
      if (!drop_slow (self))
        return FALSE;
      if (base == NULL || audit (self, base))
        return TRUE;
    }
  drop_failed (self, self->patched->result == WF_VARIANT_TIMED_OUT);
  return FALSE;
}

gboolean
wf_patch_confirm (WfVariantTrials *trials, GArray *changes, const WfSourceVariant *original,
                  WfSourceVariant *audited, WfSourceTuning *out)
{
  for (int i = 0; i < WF_MAX_CONFIRMATIONS; i++)
    {
      g_autoptr (WfSourceVariant) patched = wf_source_variant_new (NULL);
      g_autoptr (GPtrArray) before
          = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_program_run_free),
          after = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_program_run_free);
      Confirmation self = { trials, changes, patched, NULL, before, after };

      if (!confirm (&self, original, audited))
        continue;
      if (patched->edits->len > 0)
        fill_gains (&self, out);
      return patched->edits->len > 0;
    }
  WF_FOREACH (WfPatchChange, change, changes)
    drop (change, g_strdup ("other changes kept failing, and no try was left to confirm it alone"));
  return FALSE;
}
