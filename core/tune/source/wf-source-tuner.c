/* The constants are searched by building. The replay then looks for blocks, grids and register caps
 * in the best build, and the patch of them all is confirmed against the original. */

#include "tune/source/wf-source-tuner.h"

#include "base/wf-error.h"
#include "kernel/wf-launch-target.h"
#include "project/patch/wf-patched-files.h"
#include "tune/source/wf-constant-search.h"
#include "tune/source/wf-replay-stage.h"
#include "tune/source/wf-source-verdict.h"

/* Without a budget, the search of constants ends after this long or, if that is longer, after the
 * time of that many runs and builds. */
#define USUAL_SEARCH_US 60000000
#define USUAL_RUNS 24
#define USUAL_BUILDS 6

/* The constants leave this part of the search's time to the replay. */
#define REPLAY_DIVISOR 5

/* The most runs that one variant takes: two for its time, and those of its audit. */
#define VARIANT_RUNS 16

/* The original is built first and last. */
G_STATIC_ASSERT (2 + WF_MAX_CONSTANT_VARIANTS + WF_REPLAY_STAGE_BUILDS + WF_MAX_CONFIRMATIONS
                 <= WF_MAX_BUILDS);

typedef struct
{
  WfTuneJob *job;
  gint64 start_us;
  const WfVariation *variation;
  WfProjectCopy *copy;
  WfProgramRunner runner;
  WfSourceVariant *original;
  WfRunCheck check;
  WfVariantTrials trials;
  GPtrArray *kernels; /* The launches of the original that are tuned. */
  GArray *tunables;
  GPtrArray *variants;
  WfSourceTuning *out;
} Tuner;

static void
clear_tuner (Tuner *self)
{
  g_clear_pointer (&self->out, wf_source_tuning_free);
  g_clear_pointer (&self->variants, g_ptr_array_unref);
  g_clear_pointer (&self->tunables, g_array_unref);
  g_clear_pointer (&self->kernels, g_ptr_array_unref);
  g_clear_pointer (&self->trials.audit, wf_work_audit_free);
  g_clear_pointer (&self->trials.worktrees, g_ptr_array_unref);
  wf_run_check_clear (&self->check);
  g_clear_pointer (&self->original, wf_source_variant_free);
  g_clear_pointer (&self->copy, wf_project_copy_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tuner, clear_tuner)

/* Takes @text. */
static void
announce (const Tuner *self, char *text)
{
  self->job->tuner.announce (&self->job->tuner, text);
  g_free (text);
}

/* The hottest of the kernels that the project itself defines. */
static GPtrArray *
dup_kernels (const Tuner *self)
{
  g_autoptr (GHashTable) defined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (WfLaunchList) own = wf_launch_list_new ();
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (GArray) chosen = NULL;
  GPtrArray *kernels = g_ptr_array_new ();

  WF_FOREACH_LAUNCH (launch, self->copy->plan.launches)
    g_hash_table_add (defined, wf_launch_dup_function (launch));
  WF_FOREACH_LAUNCH (launch, self->original->run->launches)
    {
      g_autofree char *function = wf_launch_dup_function (launch);

      if (!g_hash_table_contains (defined, function))
        continue;
      wf_launch_list_add (own, launch);
      g_ptr_array_add (sources, (gpointer)launch);
    }
  chosen = wf_tune_options_select (self->job->tuner.options, own);
  for (guint i = 0; i < MIN (chosen->len, WF_MAX_TUNED_KERNELS); i++)
    g_ptr_array_add (kernels, sources->pdata[g_array_index (chosen, guint, i)]);
  return kernels;
}

static gboolean
find_tunables (Tuner *self, GError **error)
{
  const WfLaunch *first = wf_launch_list_get (self->original->run->launches, 0);
  g_autoptr (GString) list = g_string_new (NULL);

  if (!wf_project_copy_read (self->copy,
                             wf_launch_get_target (first, self->job->tuner.catalog).arch, error))
    return FALSE;
  self->kernels = dup_kernels (self);
  self->tunables = wf_tunables_find (&self->copy->plan, self->copy->setup.tree, self->kernels,
                                     self->variation, error);
  if (self->tunables == NULL)
    return FALSE;
  WF_FOREACH (const WfTunable, tunable, self->tunables)
    {
      const WfVariedConstant constant
          = { wf_source_tuning_keep (self->out, tunable->name),
              wf_source_tuning_keep (self->out, tunable->place),
              wf_source_tuning_keep (self->out, tunable->values->pdata[tunable->own]) };

      g_array_append_val (self->out->constants, constant);
      g_string_append_printf (
          list, "%s%s = %s (%s)", list->len > 0 ? ", " : "", constant.name, constant.value,
          constant.place != NULL ? constant.place
                                 : "not set in a file of the project, so it stays");
    }
  if (list->len > 0)
    announce (self, g_strconcat ("constants: ", list->str, NULL));
  return TRUE;
}

static gint64
estimate_confirming_us (const Tuner *self)
{
  return (2 * WF_MIN_PAIRS + 6) * self->runner.usual_us * 5 / 4 + 3 * self->copy->build_us;
}

static void
prepare_trials (Tuner *self)
{
  const gint64 now_us = g_get_monotonic_time ();
  const gint64 left_us = self->runner.end_us - estimate_confirming_us (self) - now_us;
  const gint64 usual_us = MAX (USUAL_SEARCH_US, USUAL_RUNS * self->runner.usual_us
                                                    + USUAL_BUILDS * self->copy->build_us);
  WfWorktree *original = self->copy->original;

  self->trials = (WfVariantTrials){
    &self->runner,
    &self->check,
    wf_work_audit_new (&self->runner, original, self->original->run, self->check.copied_bytes > 0),
    original,
    g_ptr_array_new_with_free_func ((GDestroyNotify)wf_worktree_free),
    now_us + (self->runner.end_us < G_MAXINT64 ? left_us - left_us / REPLAY_DIVISOR : usual_us),
    WF_MAX_RUNS - WF_CONFIRMING_RUNS - WF_REPLAY_STAGE_RUNS - VARIANT_RUNS,
    .n_builds = 1,
  };
  for (guint i = 1; i <= self->copy->n_worktrees; i++)
    g_ptr_array_add (self->trials.worktrees, wf_worktree_new (&self->copy->setup, i));
}

static void
add_constant_changes (const WfConstantSearch *search, GArray *changes)
{
  for (guint i = 0; i < search->tunables->len; i++)
    {
      const WfTunable *tunable = &g_array_index (search->tunables, WfTunable, i);
      g_autofree char *what = wf_tunable_dup_change (tunable, search->point.values[i]);
      WfPatchChange change;

      if (search->point.values[i] == tunable->own)
        continue;
      change = (WfPatchChange){ g_strdup (tunable->place),
                                g_strdup_printf ("%s (%s)", what,
                                                 wf_evidence_get_key (WF_EVIDENCE_TESTED)),
                                .edits = wf_patch_new (), search->reaches[i] };
      wf_tunable_edit (tunable, search->point.values[i], change.edits);
      g_array_append_val (changes, change);
    }
}

static gboolean
has_change_to_confirm (const GArray *changes)
{
  WF_FOREACH (const WfPatchChange, change, changes)
    if (change->reason == NULL)
      return TRUE;
  return FALSE;
}

static void
search (Tuner *self)
{
  g_auto (WfConstantSearch) constants
      = { &self->trials, self->tunables, self->kernels, self->variants, self->original };
  g_autoptr (GArray) changes = wf_patch_changes_new ();
  g_autoptr (WfLaunchList) replayed = NULL;
  gboolean is_faster;

  prepare_trials (self);
  wf_constant_search_run (&constants);
  self->out->was_cut_short = wf_variant_trials_are_over (&self->trials) && self->tunables->len > 0;
  add_constant_changes (&constants, changes);
  replayed = wf_replay_stage_run (
      &(WfReplayStage){ self->copy, &self->trials, self->kernels, self->variants, self->out,
                        self->runner.end_us - estimate_confirming_us (self) },
      constants.best, changes);
  if (has_change_to_confirm (changes))
    announce (self, g_strdup ("running the patched program in turns with the original"));
  is_faster = wf_patch_confirm (&self->trials, changes, self->original, constants.best, self->out);
  WF_FOREACH (const WfPatchChange, change, changes)
    wf_source_patch_add_item (self->out->patch,
                              (WfPatchItem){ change->place, change->text, change->reason,
                                             change->snippet, change->edits });
  wf_source_patch_find_files (self->out->patch, &self->copy->plan);
  if (replayed != NULL)
    wf_replay_stage_keep_tunings (replayed, changes, self->original->run->launches);
  self->out->outcome = is_faster ? WF_TUNING_FASTER : WF_TUNING_NO_GAIN;
  if (!wf_variant_trials_restore (&self->trials, self->variants))
    announce (self, g_strdup ("the original was not built and run last, so any file that the build "
                              "or the program writes outside the project may be a variant's"));
}

/* Returns why there is no search, or NULL. It may also set @error. */
static char *
prepare (Tuner *self, GError **error)
{
  const WfProgramRun *run = self->original->run;
  g_autoptr (GError) cause = NULL;
  char *obstacle;

  if (!find_tunables (self, error))
    return NULL;
  if (self->kernels->len == 0)
    return g_strdup (
        "None of the kernels that ran, or that were asked for, is defined in the project.");
  obstacle = wf_run_check_init (&self->check, &self->runner, self->copy->original, run, &cause);
  if (cause != NULL)
    return g_strdup_printf ("The original could not be run again: %s.", cause->message);
  if (obstacle == NULL
      && self->runner.end_us - g_get_monotonic_time ()
             < estimate_confirming_us (self) + self->copy->build_us)
    return g_strdup_printf (
        "The budget is too short: to confirm a patch takes about %s. Give it more time, or the "
        "program a shorter input.",
        wf_word_duration (1000 * estimate_confirming_us (self)).text);
  return obstacle;
}

static gboolean
tune (Tuner *self, GError **error)
{
  const WfProgress *progress = self->job->tuner.progress;
  g_autofree char *obstacle = NULL;
  g_autoptr (GError) cause = NULL;

  self->original = wf_source_variant_new (NULL);
  self->original->run = wf_program_runner_run (&self->runner, self->copy->original, NULL, error);
  /* The trace itself says why it has no launch. */
  if (self->original->run == NULL || self->original->run->kernels->len == 0)
    return self->original->run != NULL;
  self->out = wf_source_tuning_new (NULL);
  obstacle = prepare (self, &cause);
  if (cause != NULL && wf_progress_check (progress, NULL))
    return wf_propagate (error, &cause);
  wf_source_tuning_set_original (self->out, self->original->run);
  if (obstacle == NULL && cause == NULL)
    search (self);
  self->out->n_builds = (int)MAX (self->trials.n_builds, 1);
  self->out->n_runs = (int)self->runner.n_runs;
  wf_source_tuning_conclude (self->out, self->variants, obstacle,
                             wf_progress_check (progress, NULL));
  self->out->seconds = (double)(g_get_monotonic_time () - self->start_us) / G_USEC_PER_SEC;
  self->runner.recording->trace->source_tuning = g_steal_pointer (&self->out);
  return TRUE;
}

gboolean
wf_source_tuner_run (WfTuneJob *job, WfRecording *recording, GError **error)
{
  const WfTuneOptions *options = job->tuner.options;
  const gint64 start_us = g_get_monotonic_time ();
  const gint64 end_us = options->budget_s > 0
                            ? start_us + (gint64)(options->budget_s * G_USEC_PER_SEC)
                            : G_MAXINT64;
  g_autoptr (WfVariation) variation = NULL;
  g_autoptr (WfRewind) input = NULL;
  gboolean has_run;
  g_auto (Tuner) self
      = { job, start_us,
          .variants = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_source_variant_free) };

  if (options->varied != NULL
      && (self.variation = variation
          = wf_variation_new ((const char *const *)options->varied, FALSE, error))
             == NULL)
    return FALSE;
  if (!job->check_driver (error) || !job->check_gpu (error) || !job->check_no_mps (error))
    return FALSE;
  announce (
      &self,
      g_strdup_printf (
          "copies of the project will be built up to %d times, and the program run up to %d times",
          WF_MAX_BUILDS, WF_MAX_RUNS));
  self.copy = wf_project_copy_new (job, recording, end_us, error);
  if (self.copy == NULL || (recording->input = input = wf_rewind_new (error)) == NULL)
    return FALSE;
  self.runner = (WfProgramRunner){ job, recording, self.copy->folder, end_us };
  has_run = tune (&self, error);
  recording->input = NULL;
  wf_progress_report (job->tuner.progress, "", 1, 1);
  return has_run;
}
