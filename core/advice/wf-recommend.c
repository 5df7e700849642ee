/* If the block size may be chosen, the kernel's registers and shared memory give a preferred size.
 * The recommendation is the size nearest to it among those with nearly the highest occupancy.
 * docs/advice.md gives the reason for each constant. */

#include "advice/wf-recommend.h"

#include "base/wf-numbers.h"
#include "hardware/wf-curve.h"
#include "kernel/wf-freedom.h"

/* An SM starts blocks at a limited rate, so short threads need blocks of about this size. */
#define LIGHT_THREADS 256

/* One warp for each of an SM's four schedulers: a smaller block spreads work no better. */
#define HEAVY_THREADS 128

/* Every block fills its own static shared memory: a few stores per thread should cover it. */
#define TABLE_BYTES_PER_THREAD 32

/* The last eighth of occupancy hides little latency that the rest does not. */
#define ENOUGH_OCCUPANCY 0.875

/* An ordinary size is taken in place of an unusual one as long as it keeps this much. */
#define ENOUGH_IF_ORDINARY 0.83

#define MAX_CANDIDATES 128

typedef struct
{
  const WfSizeRule *rule;
  int length;
  struct
  {
    int threads, warps;
  } items[MAX_CANDIDATES];
} Candidates;

static gboolean
knows_grid (const WfTarget *target, gint64 total_threads)
{
  return total_threads > 0 && target->sm_count > 0;
}

static void
consider (Candidates *candidates, const WfArch *arch, const WfDemand *demand, gboolean opt_in,
          int most_warps)
{
  WfOccupancy result;

  if (wf_size_rule_find_block (candidates->rule, demand->threads).x == 0)
    return;
  wf_occupancy_compute (arch, demand, &result);
  if (result.blocks == 0 || (!opt_in && wf_demand_needs_opt_in (arch, demand)))
    return;
  candidates->items[candidates->length].threads = demand->threads;
  candidates->items[candidates->length++].warps = MIN (result.warps, most_warps);
}

static void
find_candidates (Candidates *candidates, const WfTarget *target, const WfDemand *demand,
                 gint64 total_threads, gboolean opt_in)
{
  const WfArch *arch = target->arch;
  /* A small grid cannot fill the SMs, so capacity beyond the warps that it has is not counted. */
  const int most_warps = knows_grid (target, total_threads)
                             ? MIN (total_threads / WF_WARP_SIZE / target->sm_count + 1, G_MAXINT)
                             : G_MAXINT;
  WfDemand trial = wf_demand_with (demand, WF_AXIS_THREADS, 1);

  /* If even the smallest block needs the opt-in, the program must make it anyway. */
  opt_in = opt_in || wf_demand_needs_opt_in (arch, &trial);
  candidates->length = 0;
  for (trial.threads = WF_WARP_SIZE; trial.threads <= arch->max_threads_per_block;
       trial.threads += WF_WARP_SIZE)
    consider (candidates, arch, &trial, opt_in, most_warps);
  for (trial.threads = WF_WARP_SIZE - 1;
       trial.threads > 0 && candidates->length == 0 && candidates->rule->basis != WF_SIZE_FREE;
       trial.threads--)
    consider (candidates, arch, &trial, opt_in, most_warps);
}

gboolean
wf_size_is_ordinary (int threads)
{
  return wf_is_power_of_two (threads % 3 == 0 ? threads / 3 : threads);
}

static gboolean
is_power_of_two (int threads)
{
  return wf_is_power_of_two (threads);
}

/* Keeps only the candidates that are wanted, unless none of those has @least_warps. */
static void
narrow (Candidates *candidates, gboolean (*is_wanted) (int threads), double least_warps)
{
  gboolean has_enough = FALSE;
  int kept = 0;

  for (int i = 0; i < candidates->length; i++)
    has_enough
        |= is_wanted (candidates->items[i].threads) && candidates->items[i].warps >= least_warps;
  for (int i = 0; i < candidates->length; i++)
    if (!has_enough || is_wanted (candidates->items[i].threads))
      candidates->items[kept++] = candidates->items[i];
  candidates->length = kept;
}

static int
find_peak (const Candidates *candidates)
{
  int peak = 0;

  for (int i = 0; i < candidates->length; i++)
    peak = MAX (peak, candidates->items[i].warps);
  return peak;
}

static int
choose_preferred (const WfTarget *target, const WfDemand *demand, gint64 total_threads,
                  WfChoice *choice)
{
  const WfArch *arch = target->arch;
  const int light_registers = arch->registers_per_sm / (arch->max_warps_per_sm * WF_WARP_SIZE);
  const int table_threads
      = MIN (demand->static_smem / TABLE_BYTES_PER_THREAD, arch->max_threads_per_block);
  int threads = LIGHT_THREADS;

  if (table_threads >= HEAVY_THREADS)
    {
      *choice = WF_CHOICE_SHARED_TABLE;
      while (2 * threads <= table_threads)
        threads *= 2;
      return threads;
    }

  if (demand->registers > light_registers || demand->smem_per_thread > 0)
    *choice = WF_CHOICE_RESOURCES;
  else if (knows_grid (target, total_threads) && total_threads / LIGHT_THREADS < target->sm_count)
    *choice = WF_CHOICE_GRID;
  else
    *choice = WF_CHOICE_BALANCE;
  return *choice == WF_CHOICE_BALANCE ? LIGHT_THREADS : HEAVY_THREADS;
}

/* The candidate nearest to @wanted by ratio that keeps at least @least_warps and is not in @taken
 * yet; 0 if there is none. Sizes that load the four schedulers unevenly count as further off. */
static int
pick_nearest (const Candidates *candidates, int wanted, double least_warps, const int *taken)
{
  double nearest_ratio = G_MAXDOUBLE;
  int nearest = 0;

  for (int i = 0; i < candidates->length; i++)
    {
      const int threads = candidates->items[i].threads;
      const gboolean even = threads % HEAVY_THREADS == 0 || wf_is_power_of_two (threads);
      const double ratio = (even ? 1.0 : 1.5) * MAX (threads, wanted) / MIN (threads, wanted);

      if (ratio < nearest_ratio && candidates->items[i].warps >= least_warps && threads != taken[0]
          && threads != taken[1])
        {
          nearest = threads;
          nearest_ratio = ratio;
        }
    }
  return nearest;
}

/* Shortlists sizes that @rule allows, and records why the first was chosen. */
static WfRecommendation
choose (const WfTarget *target, const WfLaunch *launch, const WfSizeRule *rule, gboolean opt_in)
{
  const WfDemand demand = wf_launch_get_demand (launch);
  const gint64 total_threads = wf_launch_config_get_total_threads (&launch->config);
  WfRecommendation result = { 0 };
  int *list = result.shortlist;
  int preferred, peak, largest;
  Candidates candidates;

  candidates.rule = rule;
  find_candidates (&candidates, target, &demand, total_threads, opt_in);
  if (candidates.length == 0)
    return result;
  largest = candidates.items[candidates.length - 1].threads;
  /* Tiles and tree reductions most often need a power of two. */
  if (wf_build_get_freedom (&launch->build) != WF_FREEDOM_FREE
      && (demand.barriers > 0 || demand.static_smem > 0 || (launch->build.facts & WF_FACT_READ)))
    narrow (&candidates, is_power_of_two, 0);
  peak = find_peak (&candidates);
  narrow (&candidates, wf_size_is_ordinary, ENOUGH_IF_ORDINARY * peak);

  preferred = choose_preferred (target, &demand, total_threads, &result.choice);
  list[0] = pick_nearest (&candidates, preferred,
                          MIN (ENOUGH_OCCUPANCY * peak, find_peak (&candidates)), list);
  if (list[0] != preferred)
    result.choice = preferred > largest || wf_size_rule_find_block (rule, preferred).x == 0
                        ? WF_CHOICE_LIMIT
                        : WF_CHOICE_OCCUPANCY;

  /* Effects that no input shows, such as locality or uneven work, can favour smaller or larger
   * blocks. So the shortlist gets one of each. */
  narrow (&candidates, wf_size_is_ordinary, 0);
  list[1] = pick_nearest (&candidates, MAX (list[0] / 2, 1), 0, list);
  list[2] = pick_nearest (&candidates, list[0] * 2, 0, list);
  result.default_threads = list[0];
  return result;
}

static gint64
count_resident_threads (const WfArch *arch, const WfLaunch *launch, gint64 threads)
{
  const WfDemand demand = wf_launch_get_demand (launch);
  const WfDemand there = wf_demand_with (&demand, WF_AXIS_THREADS, (int)threads);

  return threads > 0 ? threads * wf_occupancy_blocks (arch, &there) : 0;
}

/* The few sizes that divide a launch's total may all be worse than its own, if that is not a whole
 * number of warps and so was no candidate. */
static gboolean
is_worse_than_own (const WfArch *arch, const WfLaunch *launch, const WfSizeRule *rule, int threads)
{
  const gint64 own = wf_shape_get_volume (rule->own);

  return rule->basis == WF_SIZE_FREE && own % WF_WARP_SIZE != 0
         && (double)count_resident_threads (arch, launch, threads)
                < ENOUGH_OCCUPANCY * (double)count_resident_threads (arch, launch, own);
}

/* For a kernel whose size no evidence allows Warpfit to choose. */
static WfRecommendation
keep (const WfTarget *target, const WfLaunch *launch, gboolean opt_in)
{
  const WfSizeRule rule = wf_size_rule_to_keep (launch), any = wf_size_rule_for_any_size (launch);
  const gboolean is_likely = wf_launch_may_take_any_size (launch);
  /* To the calculator, a launch bound is only a limit on the size that it is asked for. */
  const gboolean is_kept
      = rule.basis != WF_SIZE_UNKNOWN
        && !(rule.basis == WF_SIZE_BOUND && is_likely && wf_launch_is_calculation (launch));
  WfRecommendation result
      = is_likely || !is_kept ? choose (target, launch, &any, opt_in) : (WfRecommendation){ 0 };

  if (!is_likely)
    result = (WfRecommendation){ .default_threads = result.default_threads };
  result.basis = is_kept ? rule.basis : result.shortlist[0] > 0 ? WF_SIZE_ASSUMED : WF_SIZE_UNKNOWN;
  if (is_kept)
    result.default_threads = (int)wf_shape_get_volume (rule.own);
  if (is_kept && count_resident_threads (target->arch, launch, result.default_threads) > 0)
    result.block = rule.own;
  return result;
}

WfRecommendation
wf_recommend (const WfTarget *target, const WfLaunch *launch, gboolean opt_in)
{
  const WfTuning *tuning = wf_launch_get_tuning (launch, target->arch);
  const WfSizeRule rule = wf_size_rule_for (launch);
  WfRecommendation result;

  if (tuning != NULL && wf_tuning_chose_size (tuning) && rule.basis != WF_SIZE_REQUIRED)
    return (WfRecommendation){ WF_SIZE_MEASURED, tuning->best.dimensions.block,
                               .default_threads = wf_variant_get_threads (&tuning->best) };
  if (!wf_size_basis_is_chosen (rule.basis))
    return keep (target, launch, opt_in);

  result = choose (target, launch, &rule, opt_in);
  if (result.shortlist[0] == 0
      || is_worse_than_own (target->arch, launch, &rule, result.shortlist[0]))
    return keep (target, launch, opt_in);
  result.basis = rule.basis;
  result.block = wf_size_rule_find_block (&rule, result.shortlist[0]);
  return result;
}
