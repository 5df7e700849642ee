#include "tune/search/wf-control.h"

#include "base/wf-statistics.h"

#define CONTROL_NS 30e6
#define MAX_ROUNDS 9

/* The range allowed for the control's speed, relative to the original's. */
#define MAX_CONTROL_RATIO 1.02
#define MIN_CONTROL_RATIO 0.9

/* How the @control differs from the original, if it does. */
static WfReasonId
evaluate_control (const WfTrials *self, const WfRebuild *control)
{
  double before[MAX_ROUNDS], after[MAX_ROUNDS], ratio;
  const guint n_rounds = wf_trials_count_rounds (self, 2, CONTROL_NS, 3, MAX_ROUNDS);

  if (control->path == NULL)
    return WF_REASON_CONTROL_NOT_BUILT;
  if (control->checksum == self->tuning->checksum)
    return WF_REASON_NONE;
  if (!wf_variant_result_passes (
          wf_trials_ask_original (self, WF_REPLAY_CHECK, control->path).result))
    return WF_REASON_CONTROL_DIFFERS;
  for (guint i = 0; i < n_rounds; i++)
    {
      before[i] = (double)wf_trials_ask_original (self, WF_REPLAY_TIME, self->request.path).ns;
      after[i] = (double)MAX (wf_trials_ask_original (self, WF_REPLAY_TIME, control->path).ns, 1);
    }
  ratio = wf_ratio_of_pairs (before, after, n_rounds).ratio;
  return ratio > MAX_CONTROL_RATIO || ratio < MIN_CONTROL_RATIO ? WF_REASON_CONTROL_SPEED
                                                                : WF_REASON_NONE;
}

void
wf_control_check (WfTrials *self)
{
  const gboolean is_due = self->builder != NULL && !self->has_control;
  const WfRebuild *control = is_due ? wf_trials_await (self, &self->tuning->original) : NULL;
  const WfReasonId fault = control != NULL ? evaluate_control (self, control) : WF_REASON_NONE;

  if (fault != WF_REASON_NONE && !wf_replay_client_has_stopped (self->client))
    wf_tuning_note (self->tuning, WF_REASON (fault));
  self->has_control = TRUE;
  if (is_due && (control == NULL || fault != WF_REASON_NONE))
    g_clear_pointer (&self->builder, wf_builder_free);
}
