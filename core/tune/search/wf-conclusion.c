#include "tune/search/wf-conclusion.h"

#include "tune/search/wf-tuned-patch.h"

#include <math.h>

static guint
count_baselines (const WfDefinitionTuning *self)
{
  guint n = 0;

  for (guint i = 0; i < self->all->len; i++)
    n += wf_trials_have_baseline (self->all->pdata[i]);
  return n;
}

/* The time that the edit saves in all the replayed launches of the kernel called @name. */
static double
find_saved_ns (const WfDefinitionTuning *self, const char *name)
{
  double ns = 0;

  WF_FOREACH_PTR (const WfTrials, trials, self->all)
    if (wf_trials_have_baseline (trials) && trials->space.launch->build.name == name)
      ns += wf_trials_get_weight (trials) * (1 - 1 / trials->tuning->speedup);
  return ns;
}

/* The edit is one text, so its grid is rounded up for every launch if it must be for one. */
static void
share_grid_rule (const WfDefinitionTuning *self)
{
  gboolean rounds_up = FALSE;

  WF_FOREACH_PTR (const WfTrials, trials, self->all)
    rounds_up |= wf_trials_have_baseline (trials)
                 && trials->tuning->best.dimensions.rule == WF_GRID_ROUNDED_UP;
  for (guint i = 0; i < self->all->len && rounds_up; i++)
    ((const WfTrials *)self->all->pdata[i])->tuning->best.dimensions.rule = WF_GRID_ROUNDED_UP;
}

static void
conclude_faster (const WfDefinitionTuning *self, const WfTrials *trials, GPtrArray *patch)
{
  const guint n_replayed = count_baselines (self), n_others = self->scope->len - n_replayed;
  WfTuning *tuning = trials->tuning;

  tuning->evidence = self->evidence;
  tuning->saved_ns = find_saved_ns (self, trials->space.launch->build.name);
  tuning->patch = g_ptr_array_ref (patch);
  wf_tuning_conclude (tuning, WF_TUNING_FASTER,
                      WF_REASON (tuning->best.result == WF_VARIANT_IDENTICAL
                                     ? WF_REASON_FASTER
                                     : WF_REASON_FASTER_CLOSE,
                                 { tuning->original.median_ns, tuning->best.median_ns,
                                   tuning->speedup, tuning->speedup_low, tuning->speedup_high,
                                   tuning->evidence == WF_EVIDENCE_PROVED, tuning->tolerance }));
  if (n_replayed > 1)
    wf_tuning_note (
        tuning, WF_REASON (WF_REASON_CHECKED_ON_ALL, { n_replayed, self->speedup.ratio,
                                                       self->speedup.low, self->speedup.high }));
  if (n_others > 0)
    wf_tuning_note (tuning, WF_REASON (WF_REASON_PROVED_FOR_OTHERS, { n_others }));
  if (trials->is_unsteady)
    wf_tuning_note (tuning, WF_REASON (WF_REASON_UNSTEADY_FOOTPRINT));
  if (wf_variant_is_rebuilt (&tuning->best))
    wf_tuning_note (tuning, WF_REASON (WF_REASON_CONFIRM_REGISTERS, { tuning->best.registers }));
}

static void
conclude_no_gain (const WfDefinitionTuning *self, const WfTrials *trials)
{
  WfTuning *tuning = trials->tuning;
  const guint n_replayed = count_baselines (self), n_tried = tuning->variants->len;
  guint n_failed = 0;

  for (guint i = 0; i < n_tried; i++)
    n_failed += !wf_variant_result_passes (wf_trials_get_variant (trials, i)->result);
  tuning->speedup = tuning->speedup_low = tuning->speedup_high = 1;
  wf_tuning_conclude (tuning, WF_TUNING_NO_GAIN,
                      WF_REASON (n_tried > 0 ? WF_REASON_NO_GAIN : WF_REASON_NOTHING_TO_CHANGE,
                                 { n_tried, n_failed, n_replayed > 1 ? n_replayed : 0 }));
  if (self->obstacle != NULL && self->obstacle != trials->space.launch)
    wf_trials_note_obstacle (trials, WF_REASON_WRONG_ELSEWHERE, self->obstacle);
}

static void
conclude_unchanged (const WfDefinitionTuning *self, const WfTrials *trials, WfReasonId stop)
{
  WfTuning *tuning = trials->tuning;

  if (!wf_trials_have_baseline (trials))
    tuning->original = (WfVariant){ 0 };
  tuning->best = tuning->original;
  tuning->speedup = tuning->speedup_low = tuning->speedup_high = NAN;
  tuning->rounds = WF_UNKNOWN;
  if (stop != WF_REASON_NONE
      && (!trials->is_prepared || trials->launch->is_replayed
          || wf_replay_client_has_stopped (trials->client)))
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, WF_REASON (stop));
  else if (wf_trials_have_baseline (trials))
    conclude_no_gain (self, trials);
  else if (!trials->is_prepared)
    wf_tuning_conclude (tuning, WF_TUNING_NOT_TUNED, WF_REASON (WF_REASON_HOTTER_GAIN_NOTHING));
}

void
wf_definition_tuning_conclude (const WfDefinitionTuning *self, WfReasonId stop)
{
  g_autoptr (GPtrArray) patch = NULL;

  if (self->source != NULL)
    {
      share_grid_rule (self);
      patch = wf_tuned_patch_new (self->source->space.launch, self->source->tuning, self->scope);
    }
  for (guint i = 0; i < self->all->len; i++)
    if (patch != NULL && wf_trials_have_baseline (self->all->pdata[i]))
      conclude_faster (self, self->all->pdata[i], patch);
    else
      conclude_unchanged (self, self->all->pdata[i], stop);
}
