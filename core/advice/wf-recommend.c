/* The rule has two parts. What the kernel holds gives a preferred size; the recommendation is then
 * the size nearest to it among those that keep nearly the most warps at work. docs/advice.md gives
 * the reason for each term. */

#include "advice/wf-recommend.h"

#include "model/wf-curve.h"

/* An SM starts blocks at a limited rate, so short threads need blocks of about this size. */
#define LIGHT_THREADS 256

/* One warp for each of an SM's four schedulers: a smaller block spreads work no better. */
#define HEAVY_THREADS 128

/* Every block fills its own static shared memory: a few stores per thread should cover it. */
#define TABLE_BYTES_PER_THREAD 32

/* The last eighth of occupancy hides little latency that the rest does not. */
#define ENOUGH_OCCUPANCY 0.875

#define MAX_CANDIDATES 128

typedef struct
{
  int length;
  struct
  {
    int threads, warps;
  } items[MAX_CANDIDATES];
} Candidates;

static gboolean
is_power_of_two (int number)
{
  return (number & (number - 1)) == 0;
}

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
  /* Room for more warps than the grid has is worth nothing. */
  const int most_warps = knows_grid (target, total_threads)
                             ? MIN (total_threads / WF_WARP_SIZE / target->sm_count + 1, G_MAXINT)
                             : G_MAXINT;
  WfDemand trial = wf_demand_with (demand, WF_AXIS_THREADS, 1);

  /* A kernel whose smallest block needs the opt-in has it already. */
  opt_in = opt_in || wf_demand_needs_opt_in (arch, &trial);
  candidates->length = 0;
  for (trial.threads = WF_WARP_SIZE; trial.threads <= arch->max_threads_per_block;
       trial.threads += WF_WARP_SIZE)
    consider (candidates, arch, &trial, opt_in, most_warps);
  for (trial.threads = WF_WARP_SIZE - 1; trial.threads > 0 && candidates->length == 0;
       trial.threads--)
    consider (candidates, arch, &trial, opt_in, most_warps);
}

static void
keep_powers_of_two (Candidates *candidates)
{
  int kept = 0;

  for (int i = 0; i < candidates->length; i++)
    if (is_power_of_two (candidates->items[i].threads))
      candidates->items[kept++] = candidates->items[i];
  if (kept > 0)
    candidates->length = kept;
}

static int
choose_preferred (const WfTarget *target, const WfDemand *demand, gint64 total_threads,
                  WfRecommendation *recommendation)
{
  const WfArch *arch = target->arch;
  const int light_registers = arch->registers_per_sm / (arch->max_warps_per_sm * WF_WARP_SIZE);
  const int table_threads
      = MIN (demand->static_smem / TABLE_BYTES_PER_THREAD, arch->max_threads_per_block);
  WfBasis *basis = &recommendation->basis;
  int threads = LIGHT_THREADS;

  if (recommendation->may_assume_size && demand->max_threads > 0
      && demand->max_threads < arch->max_threads_per_block)
    {
      *basis = WF_BASIS_BOUND;
      return demand->max_threads;
    }

  if (table_threads >= HEAVY_THREADS)
    {
      *basis = WF_BASIS_SHARED_TABLE;
      while (2 * threads <= table_threads)
        threads *= 2;
      return threads;
    }

  if (demand->registers > light_registers || demand->smem_per_thread > 0)
    *basis = WF_BASIS_RESOURCES;
  else if (knows_grid (target, total_threads) && total_threads / LIGHT_THREADS < target->sm_count)
    *basis = WF_BASIS_GRID;
  else
    *basis = WF_BASIS_BALANCE;
  return *basis == WF_BASIS_BALANCE ? LIGHT_THREADS : HEAVY_THREADS;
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
      const gboolean even = threads % HEAVY_THREADS == 0 || is_power_of_two (threads);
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

WfRecommendation
wf_recommend (const WfTarget *target, const WfDemand *demand, gint64 total_threads, gboolean opt_in)
{
  WfRecommendation result = { .may_assume_size = demand->barriers > 0 || demand->static_smem > 0 };
  int *list = result.shortlist;
  int preferred, peak = 0;
  Candidates candidates;

  if (demand->required_threads > 0)
    {
      const WfDemand only = wf_demand_with (demand, WF_AXIS_THREADS, demand->required_threads);

      return wf_occupancy_blocks (target->arch, &only) > 0
                 ? (WfRecommendation){ { only.threads }, WF_BASIS_REQUIRED }
                 : (WfRecommendation){ .basis = WF_BASIS_NONE };
    }

  find_candidates (&candidates, target, demand, total_threads, opt_in);
  if (candidates.length == 0)
    return (WfRecommendation){ .basis = WF_BASIS_NONE };
  if (result.may_assume_size)
    keep_powers_of_two (&candidates);
  for (int i = 0; i < candidates.length; i++)
    peak = MAX (peak, candidates.items[i].warps);

  preferred = choose_preferred (target, demand, total_threads, &result);
  list[0] = pick_nearest (&candidates, preferred, ENOUGH_OCCUPANCY * peak, list);
  if (list[0] != preferred)
    result.basis = preferred > candidates.items[candidates.length - 1].threads ? WF_BASIS_LIMIT
                                                                               : WF_BASIS_OCCUPANCY;

  /* What no log shows, such as locality or uneven work, pulls either way: offer both sides. */
  list[1] = pick_nearest (&candidates, MAX (list[0] / 2, 1), 0, list);
  list[2] = pick_nearest (&candidates, list[0] * 2, 0, list);
  return result;
}

char *
wf_recommendation_dup_reason (const WfRecommendation *self)
{
  static const char *const reasons[] = {
    [WF_BASIS_NONE] = "No block size can launch",
    [WF_BASIS_REQUIRED] = "The kernel accepts no other block size",
    [WF_BASIS_BALANCE] = "Large enough that starting blocks costs little, and small enough to "
                         "spread evenly over the SMs",
    [WF_BASIS_RESOURCES] = "A small block hands its registers and shared memory on sooner, and "
                           "this size gives up little or no occupancy",
    [WF_BASIS_SHARED_TABLE] = "Every block fills its own static shared memory, so a larger block "
                              "spreads that cost over more threads",
    [WF_BASIS_BOUND] = "It is the launch bound that the kernel was compiled for",
    [WF_BASIS_GRID] = "The problem is small, and smaller blocks spread it over more SMs",
    [WF_BASIS_OCCUPANCY] = "The usual sizes would leave clearly fewer warps resident than this one",
    [WF_BASIS_LIMIT]
    = "The kernel's limits rule out the usual size, and this one suits it best below that",
  };

  return g_strconcat (reasons[self->basis],
                      self->may_assume_size ? ". " WF_MAY_ASSUME_SIZE_NOTE : ".", NULL);
}

WfShape
wf_recommend_shape (const WfArch *arch, const WfDemand *demand, int threads, int dimensions)
{
  const WfShape required = demand->required_shape;
  int x = WF_WARP_SIZE, z = 1;

  if (demand->required_threads > 0)
    return (required.z > 1 ? 3 : required.y > 1 ? 2 : 1) == dimensions ? required : (WfShape){ 0 };

  /* A warp along x reads whole cache lines; x narrows only to leave each other side at least 2. */
  while (x > 1 && (threads % x != 0 || threads / x < 1 << (dimensions - 1)))
    x /= 2;
  for (int side = 2; dimensions == 3 && side * side <= threads / x; side++)
    if (threads / x % side == 0)
      z = side;
  if (dimensions == 3 && z == 1 && x > 2)
    {
      x /= 2;
      z = 2;
    }
  if (x == 1 || threads / x / z > arch->max_block[1] || z > arch->max_block[2])
    return (WfShape){ 0 };
  return (WfShape){ x, threads / x / z, z };
}
