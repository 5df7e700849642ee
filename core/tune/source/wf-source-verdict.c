#include "tune/source/wf-source-verdict.h"

#include "base/wf-numbers.h"

#include <math.h>

void
wf_source_tuning_set_original (WfSourceTuning *self, const WfProgramRun *original)
{
  self->program.original_ns = (gint64)wf_program_run_sum_ns (original, NULL);
  WF_FOREACH (const WfRunKernel, kernel, original->kernels)
    {
      g_autofree char *name = wf_run_kernel_dup_name (kernel);
      const WfMeasuredGain gain
          = { wf_source_tuning_keep (self, name), kernel->time_ns, WF_UNKNOWN, { NAN, NAN, NAN } };

      g_array_append_val (self->kernels, gain);
    }
}

static int
compare_times (gconstpointer first, gconstpointer second)
{
  return WF_COMPARE (((const WfMeasuredGain *)second)->original_ns,
                     ((const WfMeasuredGain *)first)->original_ns);
}

static WfReason
find_reason (const WfSourceTuning *self)
{
  const WfMeasuredGain *gain = &self->program;
  guint n_failed = 0;

  WF_FOREACH (const WfBuiltVariant, variant, self->variants)
    n_failed += !wf_variant_result_passes (variant->result);
  if (self->outcome == WF_TUNING_FASTER)
    return WF_REASON (WF_REASON_PATCH_FASTER,
                      { gain->original_ns, gain->patched_ns, gain->speedup.ratio, gain->speedup.low,
                        gain->speedup.high, self->n_pairs });
  if (self->variants->len > 0)
    return WF_REASON (WF_REASON_NO_PATCH, { self->variants->len, n_failed });
  return WF_REASON (self->was_cut_short ? WF_REASON_BUDGET_SPENT : WF_REASON_NOTHING_TO_PATCH);
}

void
wf_source_tuning_conclude (WfSourceTuning *self, const GPtrArray *variants, const char *obstacle,
                           gboolean has_finished)
{
  WfReason reason;

  WF_FOREACH_PTR (const WfSourceVariant, variant, variants)
    if (variant->is_tried)
      g_array_append_vals (
          self->variants,
          (&(WfBuiltVariant){ wf_source_tuning_keep (self, variant->change), variant->result,
                              wf_source_tuning_keep (self, variant->detail), variant->speedup }),
          1);
  g_array_sort (self->kernels, compare_times);
  reason = obstacle != NULL ? WF_REASON (WF_REASON_NOT_SEARCHED, .text = obstacle)
                            : find_reason (self);
  if (!has_finished && self->outcome != WF_TUNING_FASTER)
    {
      self->outcome = WF_TUNING_NOT_TUNED;
      self->was_cut_short = FALSE;
      reason = WF_REASON (WF_REASON_STOPPED);
    }
  g_free (self->patch->summary);
  self->patch->summary = wf_reason_dup_text (&reason);
}
