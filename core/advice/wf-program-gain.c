#include "advice/wf-program-gain.h"

#include <math.h>

WfProgramGain
wf_program_gain_find (const WfLaunchList *launches)
{
  WfProgramGain gain = { 0 };
  double saved_ns = 0;

  WF_FOREACH_LAUNCH (launch, launches)
    {
      const gint64 time_ns = CLAMP (launch->timing.time_ns, 0, G_MAXINT64 / 2 - gain.time_ns);

      gain.time_ns += time_ns;
      if (launch->tuning != NULL && launch->tuning->outcome == WF_TUNING_FASTER
          && isfinite (launch->tuning->saved_ns))
        saved_ns += launch->tuning->saved_ns;
      gain.n_tunings += launch->tuning != NULL;
    }
  gain.tuned_ns = gain.time_ns - (gint64)CLAMP (saved_ns, 0, (double)gain.time_ns);
  return gain;
}

char *
wf_program_gain_dup_text (WfProgramGain self)
{
  if (self.tuned_ns >= self.time_ns || self.tuned_ns <= 0)
    return NULL;
  return g_strdup_printf (
      "If the gains hold in the program, its GPU time falls from %s to %s: %s× as fast.",
      wf_word_duration (self.time_ns).text, wf_word_duration (self.tuned_ns).text,
      wf_word_fixed ((double)self.time_ns / self.tuned_ns, 2).text);
}
