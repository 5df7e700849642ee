#include "tune/search/wf-confirmation.h"

#include "base/wf-numbers.h"

#include <math.h>

/* The fastest few go into the final, and so do simpler ones that are not far behind. */
#define N_FASTEST 4
#define MAX_FINALISTS 8
#define CONTENDING_RATIO 1.05

/* Times within these ratios count as equal. The first applies when one edit is clearly smaller, and
 * the second otherwise. */
#define EQUAL_RATIO 1.01
#define SAME_RATIO 1.003

#define FINAL_NS 150e6
#define MIN_FINAL_ROUNDS 3
#define MAX_FINAL_ROUNDS 11
#define CONFIRMING_NS 200e6
#define MIN_PAIRS (WF_MIN_PAIRS + 2)
#define MAX_PAIRS 41

/* The winner's output is checked this many more times, because a race need not show in the first
 * run. */
#define N_RECHECKS 3

#define OVERHEAD_US 300000

gint64
wf_confirmation_estimate_us (gint64 program_ns)
{
  return OVERHEAD_US
         + program_ns / 1000 * (MAX_FINALISTS * MIN_FINAL_ROUNDS + 2 * MIN_PAIRS + N_RECHECKS);
}

/* The fractional part breaks ties in favour of a block near the original's size, and of fewer
 * blocks per SM. */
double
wf_confirmation_rate_edit (const WfTrials *self, const WfVariant *variant)
{
  const WfVariant *original = &self->tuning->original;
  const WfDimensions *dimensions = &variant->dimensions;
  const WfEvidence evidence
      = wf_constraints_get_evidence (&self->constraints, &original->dimensions, dimensions);
  const gboolean is_odd = !wf_is_power_of_two (dimensions->block.x);
  const double size_steps
      = fabs (log2 ((double)wf_variant_get_threads (variant) / wf_variant_get_threads (original)));
  const double grid_steps
      = dimensions->rule == WF_GRID_PER_SM ? log2 (dimensions->blocks_per_sm) : 0;

  return 2 * !wf_shape_equal (dimensions->block, original->dimensions.block)
         + 2 * (dimensions->rule == WF_GRID_PER_SM) + 4 * (evidence == WF_EVIDENCE_TESTED)
         + 3 * wf_variant_is_rebuilt (variant) + 2 * variant->cap.spills_to_shared
         + 4 * (variant->carveout_percent != original->carveout_percent)
         + 8 * (variant->result > original->result) + (is_odd + size_steps + grid_steps / 2) / 32;
}

static int
compare_times (gconstpointer first, gconstpointer second)
{
  return wf_variants_compare_times (*(const WfVariant *const *)first,
                                    *(const WfVariant *const *)second);
}

GPtrArray *
wf_confirmation_dup_faster (const WfTrials *self)
{
  GPtrArray *faster = g_ptr_array_new ();

  WF_FOREACH (WfVariant, variant, self->tuning->variants)
    if (wf_variant_result_passes (variant->result) && variant->median_ns != WF_UNKNOWN
        && EQUAL_RATIO * (double)variant->median_ns < (double)self->tuning->original.median_ns)
      g_ptr_array_add (faster, variant);
  g_ptr_array_sort (faster, compare_times);
  return faster;
}

static GPtrArray *
dup_finalists (const WfTrials *self)
{
  g_autoptr (GPtrArray) faster = wf_confirmation_dup_faster (self);
  GPtrArray *finalists = g_ptr_array_new ();
  double simplest = INFINITY;

  for (guint i = 0; i < faster->len && finalists->len < MAX_FINALISTS; i++)
    {
      const WfVariant *fastest = faster->pdata[0], *variant = faster->pdata[i];

      if ((double)variant->median_ns > CONTENDING_RATIO * (double)fastest->median_ns)
        break;
      if (i < N_FASTEST || wf_confirmation_rate_edit (self, variant) < simplest)
        g_ptr_array_add (finalists, faster->pdata[i]);
      simplest = fmin (simplest, wf_confirmation_rate_edit (self, variant));
    }
  return finalists;
}

/* Whether @variant is close enough in time to the @fastest to win by having a smaller edit.
 *
 * A replay does not show what it costs an SM to change its carve-out, nor all that nvcc does with a
 * launch bound. So the fastest must lead by WF_LEAST_SPEEDUP if it differs in either. Unless the
 * carve-out differs, a variant that may be too slow to beat the original never counts as close.
 * Between edits of the same size, the times must be almost identical. */
static gboolean
is_as_good (const WfTrials *self, const WfVariant *variant, const WfVariant *fastest)
{
  const double ratio = (double)variant->median_ns / (double)fastest->median_ns;

  if (variant->carveout_percent != fastest->carveout_percent)
    return ratio <= WF_LEAST_SPEEDUP;
  if ((double)variant->median_ns * WF_LEAST_SPEEDUP * EQUAL_RATIO
      > (double)self->tuning->original.median_ns)
    return FALSE;
  if (wf_variant_is_rebuilt (variant) != wf_variant_is_rebuilt (fastest))
    return ratio <= WF_LEAST_SPEEDUP;
  return ratio <= (floor (wf_confirmation_rate_edit (self, variant))
                           < floor (wf_confirmation_rate_edit (self, fastest))
                       ? EQUAL_RATIO
                       : SAME_RATIO);
}

/* Times the @finalists in turns, and returns the one with the smallest edit among those that are as
 * good as the fastest. Returns NULL if one of them failed. */
static WfVariant *
hold_final (const WfTrials *self, GPtrArray *finalists)
{
  const guint n_rounds
      = wf_trials_count_rounds (self, finalists->len, FINAL_NS, MIN_FINAL_ROUNDS, MAX_FINAL_ROUNDS);
  WfVariant *const *all = (WfVariant *const *)finalists->pdata;
  WfVariant *winner;

  if (finalists->len == 1)
    return all[0];
  if (!wf_trials_time (self, all, finalists->len, n_rounds))
    return NULL;
  g_ptr_array_sort (finalists, compare_times);
  winner = all[0];
  for (guint i = 1; i < finalists->len; i++)
    if (is_as_good (self, all[i], all[0])
        && wf_confirmation_rate_edit (self, all[i]) < wf_confirmation_rate_edit (self, winner))
      winner = all[i];
  return winner;
}

gboolean
wf_confirmation_check (WfTrials *self, WfVariant *variant)
{
  for (int i = 0; i < N_RECHECKS; i++)
    if (!wf_trials_check (self, variant))
      return FALSE;
  return wf_trials_audit (self, variant);
}

/* The loop ends, because each failed attempt disqualifies a variant. */
WfVariant *
wf_confirmation_pick (WfTrials *self)
{
  while (!wf_replay_client_has_stopped (self->client))
    {
      g_autoptr (GPtrArray) finalists = dup_finalists (self);
      WfVariant *winner;

      if (finalists->len == 0)
        break;
      winner = hold_final (self, finalists);
      if (winner != NULL && wf_confirmation_check (self, winner))
        return winner;
    }
  return NULL;
}

guint
wf_confirmation_compare (const WfTrials *self, WfVariant *before, WfVariant *after, WfRatio *out)
{
  const guint n_pairs = wf_trials_count_rounds (self, 2, CONFIRMING_NS, MIN_PAIRS, MAX_PAIRS);
  double ns[2 * MAX_PAIRS];

  if (!wf_trials_interleave (self, (WfVariant *const[]){ before, after }, 2, n_pairs, ns))
    return 0;
  *out = wf_ratio_of_pairs (ns, ns + n_pairs, n_pairs);
  before->median_ns = (gint64)wf_median (ns, n_pairs);
  after->median_ns = (gint64)wf_median (ns + n_pairs, n_pairs);
  return n_pairs;
}

gboolean
wf_confirmation_time (WfTrials *self, WfVariant *variant)
{
  WfTuning *tuning = self->tuning;
  WfRatio speedup = { 1, 1, 1 };

  if (variant != &tuning->original)
    {
      const guint n_pairs = wf_confirmation_compare (self, &tuning->original, variant, &speedup);

      if (n_pairs == 0)
        return FALSE;
      tuning->rounds = (int)n_pairs;
    }
  tuning->speedup = speedup.ratio;
  tuning->speedup_low = speedup.low;
  tuning->speedup_high = speedup.high;
  return TRUE;
}
