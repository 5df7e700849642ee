#include "tune/wf-tuner.h"

#include "base/wf-limits.h"
#include "model/wf-demangle.h"
#include "model/wf-use-target.h"
#include "tune/search/wf-baseline.h"
#include "tune/search/wf-contest.h"
#include "tune/search/wf-search.h"
#include "tune/search/wf-tuned-edit.h"

/* Without a budget, a kernel gets USUAL_US plus the time of USUAL_LAUNCHES launches. */
#define USUAL_US 60000000
#define USUAL_LAUNCHES 200

/* The least share of a budget that a kernel gets, even if later kernels then get none. A smaller
 * share would all be spent on starting the replay. */
#define LEAST_SHARE_US 4000000

#define MAX_LAUNCH_NS ((gint64)1e15)

#define STOPPED "The tuning was stopped before it had a result."

static const char *
explain_stop (const WfTuner *self, gint64 deadline_us)
{
  if (!wf_progress_check (self->progress, NULL))
    return STOPPED;
  return g_get_monotonic_time () >= deadline_us
             ? "The budget ran out before it had a result."
             : "A variant ended the replay, which could not be started again.";
}

static void
conclude_faster (const WfUse *use, WfTuning *tuning)
{
  g_autofree char *output = tuning->best.result == WF_VARIANT_IDENTICAL
                                ? g_strdup ("identical output")
                                : g_strdup_printf ("output within %.0e", tuning->tolerance);

  wf_tuning_conclude (
      tuning, WF_TUNING_FASTER, "%s to %s in replay, %s× as fast (%s to %s), with %s. %s",
      wf_word_duration (tuning->original.median_ns).text,
      wf_word_duration (tuning->best.median_ns).text, wf_word_fixed (tuning->speedup, 2).text,
      wf_word_fixed (tuning->speedup_low, 2).text, wf_word_fixed (tuning->speedup_high, 2).text,
      output, wf_evidence_get_sentence (tuning->evidence));
  if (wf_recipe_recompiles (tuning->best.recipe))
    wf_tuning_note (
        tuning,
        "It was timed with %d registers. nvcc may end with another number, so confirm the gain.",
        tuning->best.registers);
  tuning->edit = wf_tuned_edit_dup (use, tuning);
}

static void
conclude_no_gain (WfTuning *tuning)
{
  g_autofree char *failures = NULL;
  guint n_failed = 0;

  for (guint i = 0; i < tuning->variants->len; i++)
    n_failed += !wf_variant_result_passes (g_array_index (tuning->variants, WfVariant, i).result);
  failures = g_strdup_printf (" (%u failed a check)", n_failed);
  tuning->speedup = tuning->speedup_low = tuning->speedup_high = 1;
  if (tuning->variants->len == 0)
    wf_tuning_conclude (tuning, WF_TUNING_NO_GAIN, "There was nothing to change.");
  else
    wf_tuning_conclude (tuning, WF_TUNING_NO_GAIN, "Of %s%s, none was surely %s faster.",
                        WF_PLURAL (tuning->variants->len, "variant"), n_failed > 0 ? failures : "",
                        WF_PERCENT (100 * (WF_LEAST_SPEEDUP - 1)));
}

static gboolean
is_gpu_shared (const WfTrials *trials)
{
  return wf_trials_ask_original (trials, WF_ORDER_WATCH, "").is_shared;
}

static void
run_trials (const WfTuner *self, WfTrials *trials, gint64 deadline_us)
{
  WfTuning *tuning = trials->tuning;
  const gboolean has_baseline = wf_baseline_establish (trials);
  gboolean is_shared = has_baseline && is_gpu_shared (trials), is_faster = FALSE;

  if (has_baseline)
    {
      wf_search_run (trials);
      is_shared = is_shared || is_gpu_shared (trials);
      is_faster = wf_contest_run (trials);
    }
  if (is_shared)
    wf_tuning_warn (tuning, "Another process was using the GPU, so the times may mislead.");
  if (is_faster)
    conclude_faster (trials->space.use, tuning);
  else if (wf_rig_has_stopped (trials->rig)
           || (has_baseline && tuning->variants->len == 0 && wf_trials_are_over (trials)))
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "%s",
                        explain_stop (self, MIN (deadline_us, trials->search_end_us)));
  else if (has_baseline)
    conclude_no_gain (tuning);
  if (!has_baseline)
    tuning->original = (WfVariant){ 0 };
  if (!is_faster)
    tuning->best = tuning->original;
}

static GStrv
dup_replay_command (const WfTuner *self, const WfUse *use)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_addv (words, (const char **)self->replay_command);
  g_strv_builder_add (words, use->build.name);
  return g_strv_builder_end (words);
}

static void
replay (const WfTuner *self, const WfSpace *space, const char *folder, gint64 share_us,
        WfTuning *tuning)
{
  const gint64 start_us = g_get_monotonic_time (), deadline_us = start_us + share_us;
  g_autoptr (GError) error = NULL;
  g_autoptr (WfScratch) scratch = wf_scratch_new_guarded (self->progress, &error);
  g_autofree char *work_folder = scratch != NULL ? wf_scratch_dup_path (scratch, NULL) : NULL;
  g_auto (GStrv) command = dup_replay_command (self, space->use);
  g_autoptr (WfRig) rig = wf_rig_new ((const char *const *)command, deadline_us, self->progress);
  g_auto (WfTrials) trials = {
    *space,
    folder,
    work_folder,
    rig,
    self->progress,
    deadline_us - CLAMP (wf_contest_estimate_us (tuning->program_ns), share_us / 8, share_us / 2),
    tuning,
    { .launch.cache = wf_use_get_demand (space->use).cache,
      .cc = space->arch->cc,
      .tolerance = self->options->tolerance },
  };

  if (scratch == NULL)
    {
      wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "There is %s.", error->message);
      return;
    }
  tuning->best = tuning->original = wf_space_get_original (space);
  run_trials (self, &trials, deadline_us);
  wf_progress_report (self->progress, "Tuning", 1, 1);
}

static void
give (WfUseList *uses, const WfSubject *subject, WfTuning *tuning)
{
  tuning->program_ns = MIN (subject->program_ns, MAX_LAUNCH_NS);
  wf_use_list_get (uses, subject->use)->tuning = wf_use_list_keep_tuning (uses, tuning);
}

static void
give_up (WfUseList *uses, const WfSubject *subject, WfTuningStage stage, const char *reason)
{
  g_autoptr (WfTuning) tuning = wf_tuning_new ();

  tuning->stage = stage;
  wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "%s", reason);
  give (uses, subject, tuning);
}

static void
note_other_launches (const WfUseList *uses, const WfUse *use, WfTuning *tuning)
{
  guint n_others = 0;

  for (guint i = 0; i < wf_use_list_get_length (uses); i++)
    {
      const WfUse *other = wf_use_list_get (uses, i);

      n_others
          += other != use && other->build.name == use->build.name && !wf_use_was_refused (other);
    }
  if (n_others > 0 && tuning->outcome == WF_TUNING_FASTER)
    wf_tuning_note (
        tuning, "It also ran in %s. The edit may affect those launches, and was not timed on them.",
        WF_PLURAL (n_others, "other configuration"));
}

static void
tune_subject (const WfTuner *self, const WfCaptureSet *set, guint index, WfUseList *uses,
              gint64 share_us)
{
  const WfSubject *subject = wf_capture_set_get (set, index);
  const WfUse *use = wf_use_list_get (uses, subject->use);
  const WfSpace space = { use, wf_use_get_target (use, self->catalog).arch,
                          .least_bound = wf_space_find_least_bound (uses, use) };
  const gint64 start_us = g_get_monotonic_time ();
  g_autofree char *folder = wf_capture_set_dup_path (set, index, NULL);
  g_autoptr (WfTuning) tuning = wf_tuning_new ();

  tuning->stage = WF_STAGE_RUNNING;
  wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, STOPPED);
  give (uses, subject, tuning);
  if (space.arch == NULL)
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, "The architecture of its GPU is not known.");
  else
    replay (self, &space, folder,
            share_us > 0 ? share_us : USUAL_US + USUAL_LAUNCHES * (tuning->program_ns / 1000),
            tuning);
  note_other_launches (uses, use, tuning);
  tuning->seconds = (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  tuning->stage = WF_STAGE_ENDED;
}

/* Returns the indices of the subjects that can be replayed. Every chosen subject at once gets a
 * tuning that says why it has no result, so that the uses are accurate whenever the work is
 * stopped. */
static GArray *
dup_queue (const WfTuner *self, const WfCaptureSet *set, WfUseList *uses)
{
  g_autoptr (GArray) chosen = wf_tune_options_select (self->options, uses);
  GArray *queue = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < chosen->len; i++)
    for (guint j = 0; j < set->subjects->len; j++)
      {
        const WfSubject *subject = wf_capture_set_get (set, j);

        if (subject->use != g_array_index (chosen, guint, i))
          continue;
        give_up (uses, subject, subject->obstacle != NULL ? WF_STAGE_ENDED : WF_STAGE_WAITING,
                 subject->obstacle != NULL ? subject->obstacle
                                           : "The tuning was stopped before its turn.");
        if (subject->obstacle == NULL)
          g_array_append_val (queue, j);
        break;
      }
  return queue;
}

void
wf_tuner_run (WfTuner *self, const WfCaptureSet *set, WfUseList *uses)
{
  const gint64 budget_us = (gint64)(self->options->budget_s * G_USEC_PER_SEC);
  const gint64 end_us = g_get_monotonic_time () + budget_us;
  g_autoptr (GArray) queue = dup_queue (self, set, uses);

  for (guint i = 0; i < queue->len && wf_progress_check (self->progress, NULL); i++)
    {
      const guint index = g_array_index (queue, guint, i);
      const WfSubject *subject = wf_capture_set_get (set, index);
      const gint64 left_us = end_us - g_get_monotonic_time ();
      const gint64 share_us = MAX (left_us / (queue->len - i), MIN (left_us, LEAST_SHARE_US));
      g_autofree char *name = wf_name_dup_short (
          wf_use_get_title (wf_use_list_get (uses, subject->use)), WF_SHOWN_NAME_CHARS);
      g_autofree char *text = g_strdup_printf ("tuning %s (%u of %u)", name, i + 1, queue->len);

      if (self->options->budget_s > 0 && left_us <= 0)
        give_up (uses, subject, WF_STAGE_ENDED, "The budget ran out before its turn.");
      else
        {
          self->announce (self, text);
          tune_subject (self, set, index, uses, self->options->budget_s > 0 ? share_us : 0);
        }
    }
}
