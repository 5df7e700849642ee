#include "tune/source/wf-variant-trials.h"

#include "input/wf-input.h"
#include "kernel/wf-launch-target.h"

#define MAX_MESSAGE_CHARS 240

typedef struct
{
  WfWorktreeBuild work;
  WfSourceVariant *variant;
} Build;

static WfProgress *
get_progress (const WfVariantTrials *self)
{
  return self->runner->job->tuner.progress;
}

gboolean
wf_variant_trials_are_over (const WfVariantTrials *self)
{
  return g_get_monotonic_time () >= self->end_us || self->runner->n_runs >= self->max_runs
         || !wf_progress_check (get_progress (self), NULL);
}

static Build *
start_build (WfVariantTrials *self, WfCompilePool *pool, WfWorktree *worktree,
             WfSourceVariant *variant)
{
  Build *build = g_new (Build, 1);

  *build = (Build){ { .worktree = worktree, variant->edits, self->runner->end_us }, variant };
  self->n_builds++;
  wf_worktree_build_start (&build->work, pool);
  return build;
}

/* Returns whether it ended, and built the variant. */
static gboolean
await_build (const WfVariantTrials *self, const Build *build, gint64 end_us)
{
  g_autofree char *message = NULL, *shown = NULL;

  if (!wf_worktree_build_wait (&build->work, end_us, get_progress (self)))
    return FALSE;
  if (build->work.result->error == NULL)
    return TRUE;
  message = wf_compiler_dup_first_error (build->work.worktree->log->str);
  shown = wf_text_dup_line (*message != '\0' ? message : build->work.result->error->message,
                            MAX_MESSAGE_CHARS);
  return wf_source_variant_fail (build->variant, WF_VARIANT_NOT_BUILT, "%s", shown);
}

/* It cannot if the log has code of that kernel for this GPU, and none that fits the block. */
static gboolean
may_launch (const WfVariantTrials *self, const WfLaunchList *compiled,
            const WfExpectedBlock *expected)
{
  const WfArch *arch
      = wf_launch_get_target (expected->launch, self->runner->recording->catalog).arch;
  g_autofree char *wanted = wf_launch_dup_function (expected->launch);
  gboolean is_compiled = FALSE;

  WF_FOREACH_LAUNCH (launch, compiled)
    {
      g_autofree char *function = wf_launch_dup_function (launch);
      WfDemand demand = wf_launch_get_demand (launch);

      if (arch == NULL || !g_str_equal (function, wanted)
          || g_strcmp0 (launch->build.arch, expected->launch->build.arch) != 0)
        continue;
      demand.threads = (int)expected->threads;
      if (wf_occupancy_blocks (arch, &demand) > 0)
        return TRUE;
      is_compiled = TRUE;
    }
  return !is_compiled;
}

static gboolean
check_fit (const WfVariantTrials *self, const Build *build)
{
  const GString *log = build->work.worktree->log;
  g_autoptr (WfLaunchList) compiled = wf_input_read_bytes (
      "build", log->str, log->len, &(WfReadOptions){ self->runner->recording->catalog }, NULL);

  WF_FOREACH (const WfExpectedBlock, expected, build->variant->expected)
    if (compiled != NULL && !may_launch (self, compiled, expected))
      return wf_source_variant_fail (build->variant, WF_VARIANT_REFUSED,
                                     "its registers do not fit a block of %s threads",
                                     WF_COUNT (expected->threads));
  return TRUE;
}

/* A variant that fails is timed too if it can be, to show what was refused. */
static gboolean
time_once (const WfVariantTrials *self, const Build *build, const WfSourceVariant *base)
{
  WfSourceVariant *variant = build->variant;
  g_autoptr (GError) error = NULL;
  g_autoptr (WfProgramRun) run
      = wf_program_runner_run (self->runner, build->work.worktree, NULL, &error);
  gboolean passes, is_aligned;

  if (run == NULL)
    return wf_source_variant_fail (variant, WF_VARIANT_TIMED_OUT, "%s", error->message);
  passes = wf_run_check_compare (self->check, build->work.worktree, run, variant, &is_aligned);
  if (!is_aligned)
    return FALSE;
  if (variant->run != NULL)
    wf_program_run_merge_times (variant->run, run);
  else
    variant->run = g_steal_pointer (&run);
  wf_source_variant_judge (variant, base);
  return passes;
}

static gboolean
beats (const WfSourceVariant *variant, const WfSourceVariant *best)
{
  return variant->speedup >= WF_LEAST_STEP && (best == NULL || variant->saved_ns > best->saved_ns);
}

static gboolean
is_new_best (const WfVariantTrials *self, const Build *build, const WfSourceVariant *base,
             const WfSourceVariant *best, gboolean picks_best)
{
  WfSourceVariant *variant = build->variant;

  return check_fit (self, build) && time_once (self, build, base)
         && (!picks_best || beats (variant, best)) && time_once (self, build, base) && picks_best
         && beats (variant, best)
         && wf_work_audit_check (self->audit, variant, base, build->work.worktree);
}

/* One that has no build under way, and if possible not the one that is kept. */
static WfWorktree *
find_free (const WfVariantTrials *self, const GPtrArray *builds, guint first_busy)
{
  WF_FOREACH_PTR (WfWorktree, worktree, self->worktrees)
    {
      gboolean is_busy = FALSE;

      for (guint i = first_busy; i < builds->len; i++)
        is_busy |= ((const Build *)builds->pdata[i])->work.worktree == worktree;
      if (!is_busy && (worktree->edits != self->kept || self->worktrees->len == 1))
        return worktree;
    }
  return NULL;
}

WfSourceVariant *
wf_variant_trials_run (WfVariantTrials *self, const GPtrArray *variants,
                       const WfSourceVariant *base, gboolean picks_best)
{
  /* The pool is freed first, as it stops the builds. */
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, get_progress (self));
  WfSourceVariant *best = NULL;

  for (guint i = 0; i < variants->len && !wf_variant_trials_are_over (self); i++)
    {
      WfWorktree *worktree;
      const Build *build;

      while (builds->len < variants->len && (worktree = find_free (self, builds, i)) != NULL)
        g_ptr_array_add (builds, start_build (self, pool, worktree, variants->pdata[builds->len]));
      build = builds->pdata[i];
      if (await_build (self, build, self->end_us)
          && is_new_best (self, build, base, best, picks_best))
        {
          best = build->variant;
          self->kept = best->edits;
        }
    }
  return best;
}

const WfWorktree *
wf_variant_trials_build (WfVariantTrials *self, WfSourceVariant *variant)
{
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, get_progress (self));
  WfWorktree *chosen = find_free (self, builds, 0);

  if (variant->edits->len == 0)
    return self->original;
  self->kept = variant->edits;
  WF_FOREACH_PTR (const WfWorktree, worktree, self->worktrees)
    if (worktree->is_built && worktree->edits == variant->edits)
      return worktree;
  g_ptr_array_add (builds, start_build (self, pool, chosen, variant));
  return await_build (self, builds->pdata[0], G_MAXINT64) ? chosen : NULL;
}

gboolean
wf_variant_trials_restore (WfVariantTrials *self, const GPtrArray *variants)
{
  g_autoptr (WfSourceVariant) original = wf_source_variant_new (NULL);
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, get_progress (self));
  g_autoptr (WfProgramRun) run = NULL;

  if (self->n_builds == 1)
    return TRUE;
  if (!wf_progress_check (get_progress (self), NULL))
    return FALSE;
  /* A worktree writes each file anew that had an edit, and so the build makes all of it again. */
  g_ptr_array_unref (self->original->edits);
  self->original->edits = g_ptr_array_new ();
  WF_FOREACH_PTR (const WfSourceVariant, variant, variants)
    g_ptr_array_extend (self->original->edits, variant->edits, NULL, NULL);
  self->runner->end_us = G_MAXINT64;
  g_ptr_array_add (builds, start_build (self, pool, self->original, original));
  if (await_build (self, builds->pdata[0], G_MAXINT64))
    run = wf_program_runner_run (self->runner, self->original, NULL, NULL);
  return run != NULL && run->ending != NULL;
}
