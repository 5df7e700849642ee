#include "advice/wf-program-gain.h"

WfProgramGain
wf_program_gain_find (const WfUseList *uses)
{
  WfProgramGain gain = { 0 };

  for (guint i = 0; i < wf_use_list_get_length (uses); i++)
    {
      const WfUse *use = wf_use_list_get (uses, i);
      const gint64 time_ns = CLAMP (use->timing.time_ns, 0, G_MAXINT64 / 2 - gain.time_ns);
      const gboolean is_faster = use->tuning != NULL && use->tuning->outcome == WF_TUNING_FASTER;

      gain.time_ns += time_ns;
      gain.tuned_ns
          += is_faster ? MIN ((gint64)(time_ns / use->tuning->speedup), time_ns) : time_ns;
      gain.n_tunings += use->tuning != NULL;
    }
  return gain;
}
