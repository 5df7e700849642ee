#include "tune/metrics/wf-measured-curve.h"

#include "advice/wf-steps.h"

#include <math.h>

#define CURVE_NS 25e6
#define MAX_ROUNDS 7

/* The curve ends once a point is this many times as slow as the first. */
#define STEEP_RATIO 1.8

/* Times within this ratio, or this close, are the same. */
#define SAME_RATIO 1.04
#define SAME_NS 100

/* The first point has the original's occupancy. If its time is further from the original's than
 * this, the padding itself has an effect, and the curve is of no use. */
#define CONTROL_RATIO 1.1
#define CONTROL_NS 500

/* The trend is read at the first point that needs this many times the waves. It is rising if the
 * time there grows with at least this power of the waves: 1 if every warp only waits, and 0 if
 * something that they share is busy. */
#define TELLING_WAVES 1.2
#define RISING_POWER 0.3

/* Makes @variant hold an SM of @size to that many @blocks. It takes the lowest percentage that
 * gives the size, because a driver may round a higher one up to make room for more blocks. */
static gboolean
hold (const WfSearchSpace *space, WfVariant *variant, int blocks, int size)
{
  const WfArch *arch = space->arch;
  const int static_smem = (int)MAX (space->launch->build.static_smem, 0);
  const int allocated = size / blocks / arch->shared_alloc_unit * arch->shared_alloc_unit;
  const int own
      = MIN (allocated - arch->reserved_shared_per_block, arch->optin_max_shared_per_block);

  variant->dynamic_smem = MAX (variant->dynamic_smem, own - static_smem);
  for (int percent = 0; percent <= 100; percent++)
    {
      WfOccupancy occupancy;
      WfDemand demand;

      variant->carveout_percent = arch->has_carveout ? percent : WF_UNKNOWN;
      demand = wf_search_space_get_demand (space, variant, static_smem);
      wf_occupancy_compute (arch, &demand, &occupancy);
      if (occupancy.blocks == blocks && occupancy.shared_per_sm == size)
        return TRUE;
    }
  return FALSE;
}

/* The carve-out of the launch in the program, or the next that can be pinned. */
static int
find_carveout_bytes (const WfTrials *trials, const WfOccupancy *own)
{
  const WfNumbers *sizes = &trials->space.arch->selectable_shared_sizes;

  for (int i = 0; i < sizes->length && trials->space.arch->has_carveout; i++)
    {
      WfVariant variant = trials->tuning->original;

      if (sizes->items[i] >= MAX (trials->carveout_bytes, 1)
          && hold (&trials->space, &variant, own->blocks, sizes->items[i]))
        return sizes->items[i];
    }
  return own->shared_per_sm;
}

/* The blocks that the busiest SM must run. */
static double
count_turns (const WfTrials *trials)
{
  return ceil ((double)wf_shape_get_volume (trials->tuning->original.dimensions.grid)
               / MAX (trials->space.sm_count, 1));
}

/* About a quarter fewer than @blocks, and then as few as take no more waves. Otherwise the last
 * wave would be thin, and its time would be put down to occupancy. */
static int
step_down (const WfTrials *trials, int blocks)
{
  const int fewer = MIN (blocks - 1, (3 * blocks + 1) / 4);
  const double turns = count_turns (trials);

  return fewer > 0 ? (int)ceil (turns / ceil (turns / fewer)) : 0;
}

/* Lists the variants that pass their check, and returns how many those are. */
static guint
list_points (WfTrials *trials, WfVariant *variants)
{
  const WfSearchSpace *space = &trials->space;
  const WfOccupancy own = wf_search_space_get_occupancy (space);
  const int size = find_carveout_bytes (trials, &own);
  double first_ns = 0, ns = 0;
  guint n = 0;

  for (int blocks = (int)fmin (own.blocks, count_turns (trials));
       blocks > 0 && n < WF_MAX_CURVE_POINTS && ns <= STEEP_RATIO * first_ns;
       blocks = step_down (trials, blocks))
    {
      const int warps = blocks * own.warps_per_block;
      WfReplayReply reply;

      /* A grid that does not fill the GPU holds itself to its blocks. */
      variants[n] = trials->tuning->original;
      if (!hold (space, &variants[n], n == 0 ? own.blocks : blocks, size))
        {
          if (n == 0)
            break;
          continue;
        }
      reply = wf_trials_ask (trials, WF_REPLAY_CHECK, &variants[n]);
      /* A check finds the cache in any state, which matters only to a short kernel. */
      if (wf_variant_result_passes (reply.result) && trials->request.warms_up)
        reply = wf_trials_ask (trials, WF_REPLAY_TIME, &variants[n]);
      if (!wf_variant_result_passes (reply.result))
        break;
      ns = (double)reply.ns;
      first_ns = n == 0 ? ns : first_ns;
      trials->tuning->metrics.curve[n++]
          = (WfCurvePoint){ blocks, warps, wf_occupancy_percent (space->arch, warps) };
    }
  return n;
}

static gboolean
is_as_fast (const WfCurvePoint *point, const WfCurvePoint *first)
{
  return (double)point->median_ns <= SAME_RATIO * (double)first->median_ns + SAME_NS;
}

static gboolean
matches_original (const WfTuning *tuning)
{
  const gint64 a = tuning->metrics.curve->median_ns, b = tuning->original.median_ns;

  return (double)MAX (a, b) <= CONTROL_RATIO * (double)MIN (a, b) + CONTROL_NS;
}

static void
read_trend (const WfTrials *trials, WfMetrics *metrics)
{
  const WfCurvePoint *curve = metrics->curve;
  const double turns = count_turns (trials), first_waves = ceil (turns / curve->blocks);

  while (metrics->knee + 1 < metrics->n_points && is_as_fast (&curve[metrics->knee + 1], curve))
    metrics->knee++;
  metrics->affordable_registers = wf_bounds_get_register_cap (
      trials->space.arch, wf_variant_get_threads (&trials->tuning->original),
      curve[metrics->knee].blocks);
  for (guint i = 1; i < metrics->n_points && metrics->trend == WF_TREND_UNKNOWN; i++)
    {
      const double waves = ceil (turns / curve[i].blocks) / first_waves;
      const double slowdown = (double)curve[i].median_ns / (double)MAX (curve->median_ns, 1);

      if (waves >= TELLING_WAVES)
        metrics->trend = i <= metrics->knee                      ? WF_TREND_FLAT
                         : slowdown >= pow (waves, RISING_POWER) ? WF_TREND_RISING
                                                                 : WF_TREND_LEVELLING;
    }
}

void
wf_measured_curve_find (WfTrials *trials)
{
  WfMetrics *metrics = &trials->tuning->metrics;
  WfVariant variants[WF_MAX_CURVE_POINTS], *each[WF_MAX_CURVE_POINTS];
  guint n_points, n_rounds;

  /* All of a cooperative grid must be on the GPU at once. */
  if (trials->space.launch->config.cooperative > 0 || count_turns (trials) < 2
      || wf_search_space_get_occupancy (&trials->space).blocks < 2)
    return;
  n_points = list_points (trials, variants);
  if (n_points < 2)
    return;
  n_rounds = wf_trials_count_rounds (trials, n_points, CURVE_NS, 1, MAX_ROUNDS);
  for (guint i = 0; i < n_points; i++)
    each[i] = &variants[i];
  if (!wf_trials_time (trials, each, n_points, n_rounds))
    return;
  for (guint i = 0; i < n_points; i++)
    metrics->curve[i].median_ns = variants[i].median_ns;
  if (!matches_original (trials->tuning))
    return;
  metrics->n_points = n_points;
  read_trend (trials, metrics);
}
