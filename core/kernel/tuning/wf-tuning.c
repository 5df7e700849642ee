#include "kernel/tuning/wf-tuning.h"

#include <math.h>

WfTuning *
wf_tuning_new (void)
{
  WfTuning *self = g_atomic_rc_box_new0 (WfTuning);

  self->speedup = self->speedup_low = self->speedup_high = self->saved_ns = self->seconds = NAN;
  self->metrics = wf_metrics_get_unknown ();
  self->headroom = NAN;
  self->rounds = WF_UNKNOWN;
  self->program_ns = WF_UNKNOWN;
  self->variants = g_array_new (FALSE, FALSE, sizeof (WfVariant));
  self->notes = g_array_new (FALSE, FALSE, sizeof (WfReason));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (WfReason));
  self->texts = g_string_chunk_new (0);
  return self;
}

WfTuning *
wf_tuning_ref (const WfTuning *self)
{
  return g_atomic_rc_box_acquire ((WfTuning *)self);
}

static void
clear_tuning (gpointer data)
{
  WfTuning *self = data;

  g_clear_pointer (&self->patch, g_ptr_array_unref);
  g_array_unref (self->variants);
  g_array_unref (self->notes);
  g_array_unref (self->warnings);
  g_string_chunk_free (self->texts);
}

void
wf_tuning_unref (WfTuning *self)
{
  g_atomic_rc_box_release_full (self, clear_tuning);
}

static WfReason
keep (const WfTuning *self, WfReason reason)
{
  if (reason.text != NULL)
    reason.text = g_string_chunk_insert (self->texts, reason.text);
  if (reason.other_text != NULL)
    reason.other_text = g_string_chunk_insert (self->texts, reason.other_text);
  return reason;
}

void
wf_tuning_conclude (WfTuning *self, WfTuningOutcome outcome, WfReason reason)
{
  self->outcome = outcome;
  self->reason = keep (self, reason);
}

void
wf_tuning_diagnose (WfTuning *self, WfBottleneck bottleneck, double headroom, WfReason diagnosis)
{
  self->bottleneck = bottleneck;
  self->headroom = headroom;
  self->diagnosis = keep (self, diagnosis);
}

void
wf_tuning_note (WfTuning *self, WfReason reason)
{
  reason = keep (self, reason);
  g_array_append_val (self->notes, reason);
}

void
wf_tuning_warn (WfTuning *self, WfReason reason)
{
  reason = keep (self, reason);
  g_array_append_val (self->warnings, reason);
}

void
wf_tuning_withdraw (WfTuning *self, WfReasonId reason)
{
  wf_tuning_conclude (self, WF_TUNING_NOT_TUNED, WF_REASON (reason));
  self->best = self->original;
  self->speedup = self->speedup_low = self->speedup_high = self->saved_ns = NAN;
  self->rounds = WF_UNKNOWN;
  self->evidence = WF_EVIDENCE_NONE;
  self->near_miss = (WfNearMiss){ 0 };
  self->metrics = wf_metrics_get_unknown ();
  wf_tuning_diagnose (self, WF_BOTTLENECK_NONE, NAN, WF_REASON (WF_REASON_NONE));
  g_clear_pointer (&self->patch, g_ptr_array_unref);
  g_array_set_size (self->notes, 0);
}

gboolean
wf_tuning_chose_size (const WfTuning *self)
{
  for (guint i = 0; self->outcome == WF_TUNING_NO_GAIN && i < self->variants->len; i++)
    {
      const WfVariant *variant = &g_array_index (self->variants, WfVariant, i);

      if (variant->median_ns != WF_UNKNOWN
          && wf_variant_get_threads (variant) != wf_variant_get_threads (&self->original))
        return TRUE;
    }
  return self->outcome == WF_TUNING_FASTER;
}

int
wf_tuning_get_affordable_registers (const WfTuning *self)
{
  return self->metrics.trend == WF_TREND_FLAT && self->outcome != WF_TUNING_FASTER
                 && self->metrics.affordable_registers > self->original.registers
             ? self->metrics.affordable_registers
             : 0;
}

WfWord
wf_tuning_format_gain (const WfTuning *self)
{
  WfWord word;

  if (self->stage != WF_STAGE_ENDED)
    return self->stage == WF_STAGE_WAITING ? (WfWord){ "waiting" } : (WfWord){ "tuning…" };
  if (self->outcome != WF_TUNING_FASTER)
    return self->outcome == WF_TUNING_NO_GAIN ? (WfWord){ "no gain" } : (WfWord){ "not tuned" };
  word = wf_word_fixed (self->speedup, 2);
  g_strlcat (word.text, "×", sizeof word.text);
  return word;
}

const char *
wf_tuning_outcome_get_key (WfTuningOutcome self)
{
  static const char *const keys[WF_N_TUNING_OUTCOMES] = { "not_tuned", "no_gain", "faster" };

  return keys[self];
}

const char *
wf_tuning_remedy_get_key (WfRemedy self)
{
  return self == WF_REMEDY_NAME_OR_RERUN ? "kernel_or_rerun"
         : self == WF_REMEDY_RERUN       ? "rerun"
                                         : NULL;
}

WfRemedy
wf_tuning_remedy_parse (const char *key)
{
  for (WfRemedy remedy = 0; remedy < WF_N_REMEDIES; remedy++)
    if (g_strcmp0 (key, wf_tuning_remedy_get_key (remedy)) == 0)
      return remedy;
  return WF_REMEDY_NONE;
}

const char *
wf_evidence_get_key (WfEvidence self)
{
  static const char *const keys[WF_N_EVIDENCES] = { NULL, "proved", "tested" };

  return keys[self];
}
