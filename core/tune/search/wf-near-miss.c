#include "tune/search/wf-near-miss.h"

#include "replay/wf-closeness.h"
#include "tune/search/wf-confirmation.h"

#include <math.h>

#define SCREENING_NS 5e6
#define MAX_SAMPLES 3

/* Measuring a difference means reading all the output, so it is done only for the fastest few. */
#define MAX_CHECKED 3

/* The largest difference to put down to rounding. A term that is lost from a long sum also makes a
 * small one, and no tolerance should be suggested for that. */
static double
get_rounding_limit (WfFloats floats)
{
  if (floats & (WF_FLOAT_HALF | WF_FLOAT_BRAIN))
    return WF_NEAR_MISS_LIMIT;
  return floats & WF_FLOAT_SINGLE ? 2e-5 : 2e-12;
}

/* Those that seem faster than @to_beat_ns, fastest first. */
static GArray *
dup_contenders (const WfTrials *trials, double to_beat_ns)
{
  const guint n_samples = wf_trials_count_rounds (trials, 1, SCREENING_NS, 1, MAX_SAMPLES);
  GArray *contenders = g_array_new (FALSE, FALSE, sizeof (WfVariant));

  WF_FOREACH (const WfVariant, tried, trials->tuning->variants)
    {
      WfVariant variant = *tried, *timed = &variant;

      if (!tried->is_near || wf_trials_are_over (trials)
          || !wf_trials_time (trials, &timed, 1, n_samples))
        continue;
      variant.result = WF_VARIANT_CLOSE;
      *variant.detail = '\0';
      if ((double)variant.median_ns < to_beat_ns)
        g_array_append_val (contenders, variant);
    }
  g_array_sort (contenders, wf_variants_compare_times);
  return contenders;
}

void
wf_near_miss_find (WfTrials *trials, const WfVariant *leader)
{
  WfVariant original = trials->tuning->original;
  const double to_beat_ns = (double)leader->median_ns / WF_LEAST_SPEEDUP;
  g_autoptr (GArray) contenders = dup_contenders (trials, to_beat_ns);
  WfTrials lenient = *trials;

  lenient.request.tolerance
      = fmax (trials->request.tolerance, get_rounding_limit (trials->request.floats));
  for (guint i = 0; i < MIN (contenders->len, MAX_CHECKED) && !wf_trials_are_over (trials); i++)
    {
      WfVariant *variant = &g_array_index (contenders, WfVariant, i);
      const WfReplayReply reply = wf_trials_ask (&lenient, WF_REPLAY_CHECK, variant);
      WfRatio speedup;

      if (!wf_variant_result_passes (reply.result) || !wf_trials_audit (&lenient, variant)
          || wf_confirmation_compare (trials, &original, variant, &speedup) == 0)
        continue;
      if (speedup.low * to_beat_ns >= (double)trials->tuning->original.median_ns)
        trials->tuning->near_miss
            = (WfNearMiss){ *variant, reply.difference, wf_closeness_allow_for (reply.difference),
                            speedup.ratio };
      break;
    }
}
