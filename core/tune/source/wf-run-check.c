#include "tune/source/wf-run-check.h"

#include "replay/wf-closeness.h"
#include "toolchain/wf-scratch.h"

#include <math.h>

#define N_REPEATS 2

/* The most runs of the original that are made to see whether a difference is the variant's. */
#define MAX_RECHECKS 3

/* A clock or a coarse timing may have been the same in the first runs of the original by chance. So
 * before a variant fails by a number or a file, the original runs again. */
static gboolean
check_output (WfRunCheck *self, const WfWorktree *worktree, const WfProgramRun *run,
              gboolean is_exact, WfSourceVariant *variant)
{
  g_autofree char *difference = wf_output_check_compare (self->output, worktree, run, FALSE);
  g_autoptr (WfProgramRun) repeat = NULL;

  if (difference == NULL && is_exact)
    {
      difference = wf_output_check_compare (self->output, worktree, run, TRUE);
      if (difference != NULL && self->n_rechecks++ < MAX_RECHECKS)
        repeat = wf_program_runner_run (self->runner, self->worktree, NULL, NULL);
    }
  if (repeat != NULL && g_strcmp0 (repeat->ending, self->original->ending) == 0)
    {
      wf_output_check_learn (self->output, self->worktree, repeat);
      g_free (difference);
      difference = wf_output_check_compare (self->output, worktree, run, TRUE);
    }
  return difference == NULL
         || wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s", difference);
}

static gboolean
check_ending (const WfRunCheck *self, const WfProgramRun *run, WfSourceVariant *variant)
{
  if (run->ending == NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_TIMED_OUT, "it did not finish");
  if (run->has_refusals)
    return wf_source_variant_fail (variant, WF_VARIANT_REFUSED, "the driver refused a launch");
  if (!g_str_equal (run->ending, self->original->ending))
    return wf_source_variant_fail (variant, WF_VARIANT_FAULTED, "it %s", run->ending);
  return run->is_whole
         || wf_source_variant_fail (variant, WF_VARIANT_FAULTED,
                                    "a kernel faulted, or was not traced to its end");
}

static gboolean
check_copies (const WfCopiesComparison *copies, WfSourceVariant *variant)
{
  variant->sets_problem = copies->match == WF_COPIES_RESIZED;
  if (copies->match == WF_COPIES_MATCH)
    {
      variant->result
          = MAX (variant->result, copies->difference > 0 ? WF_VARIANT_CLOSE : WF_VARIANT_IDENTICAL);
      return TRUE;
    }
  if (copies->match == WF_COPIES_DIFFER && isfinite (copies->difference))
    return wf_source_variant_fail (
        variant, WF_VARIANT_DIFFERS,
        "the floats that it copies back differ by %.0e" WF_TOLERANCE_HINT, copies->difference);
  return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s",
                                 copies->match == WF_COPIES_DIFFER ? "it copies back other results"
                                 : copies->match == WF_COPIES_RESIZED
                                     ? "it copies back another amount of data"
                                     : "the disk has no room for what it copies back");
}

static gboolean
compare (const WfRunCheck *self, WfProgramRun *run, WfSourceVariant *variant,
         gboolean *out_is_aligned, WfCopiesComparison *out_copies)
{
  g_autofree char *other_launches = NULL;

  if (!check_ending (self, run, variant))
    return FALSE;
  other_launches = wf_program_run_align (run, self->original);
  variant->sets_problem = other_launches != NULL;
  if (other_launches != NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_DIFFERS, "%s", other_launches);
  *out_is_aligned = TRUE;
  *out_copies = wf_host_copies_compare (run->folder, self->original->folder, &self->tolerance);
  return check_copies (out_copies, variant);
}

gboolean
wf_run_check_compare (WfRunCheck *self, const WfWorktree *worktree, WfProgramRun *run,
                      WfSourceVariant *variant, gboolean *out_is_aligned)
{
  const gboolean is_original = wf_worktree_is_original (worktree);
  WfCopiesComparison copies = { 0 };
  gboolean passes;

  *out_is_aligned = FALSE;
  variant->is_tried = TRUE;
  /* Where floats may round differently, so may all that the host makes of them. */
  passes = compare (self, run, variant, out_is_aligned, &copies)
           && check_output (
               self, worktree, run,
               !is_original && copies.difference == 0 && self->tolerance.everywhere == 0, variant);
  if (passes && is_original)
    wf_output_check_learn (self->output, worktree, run);
  /* Nothing needs its copies any more, and they may be large. */
  if (run->board == NULL)
    wf_folder_remove (run->folder);
  return passes;
}

static char *
dup_obstacle (const WfProgramRun *original)
{
  if (original->has_refusals)
    return g_strdup (
        "The driver refused a launch of the original, so its results cannot be trusted.");
  if (!original->is_whole)
    return g_strdup (
        "The original was not traced to its end, so there is nothing whole to compare.");
  return NULL;
}

char *
wf_run_check_init (WfRunCheck *self, WfProgramRunner *runner, const WfWorktree *worktree,
                   const WfProgramRun *original, GError **error)
{
  g_autoptr (WfSourceVariant) repeat = wf_source_variant_new (NULL);
  char *obstacle = dup_obstacle (original);
  double difference = 0;

  *self = (WfRunCheck){ runner,
                        worktree,
                        original,
                        { original->floats, runner->job->tuner.options->tolerance,
                          WF_MAX_OWN_DIFFERENCE, g_hash_table_new (NULL, NULL), TRUE } };
  for (int i = 0; i < N_REPEATS && obstacle == NULL; i++)
    {
      g_autoptr (WfProgramRun) run = wf_program_runner_run (runner, worktree, NULL, error);
      WfCopiesComparison copies = { 0 };
      gboolean is_aligned;

      if (run == NULL)
        return NULL;
      if (!compare (self, run, repeat, &is_aligned, &copies))
        return g_strdup_printf (
            "The original differs from itself: in another run, %s. So no variant can be "
            "judged by it.",
            repeat->detail);
      wf_program_run_merge_times (original, run);
      difference = fmax (difference, copies.difference);
      self->copied_bytes = copies.n_bytes;
      if (i == 0)
        self->output = wf_output_check_new (worktree, run);
      else
        wf_output_check_learn (self->output, worktree, run);
    }
  self->tolerance.where_varied = wf_closeness_allow_for (difference);
  self->tolerance.learns = FALSE;
  return obstacle;
}

void
wf_run_check_clear (WfRunCheck *self)
{
  g_clear_pointer (&self->tolerance.varied_sizes, g_hash_table_unref);
  g_clear_pointer (&self->output, wf_output_check_free);
}
