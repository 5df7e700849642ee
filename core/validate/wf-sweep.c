/* Each set of registers, barriers and static shared memory costs a compilation, a hundred times
 * the cost of a launch. So the sweep has few such sets, and varies everything else. */

#include "validate/wf-sweep.h"

#include "base/wf-arrays.h"
#include "validate/wf-probe-backend.h"

#define PLAIN_REGISTERS 32
#define N_SHARED_SAMPLES 6

static WfDemand
plain (int threads)
{
  return WF_DEMAND (.threads = threads, .registers = PLAIN_REGISTERS, .barriers = 1);
}

static void
add (GArray *launches, WfDemand demand)
{
  WfLaunch launch;

  if (demand.registers < WF_PROBE_MIN_REGISTERS || demand.registers > WF_PROBE_MAX_REGISTERS
      || demand.barriers < 1)
    return;

  wf_launch_init (&launch);
  launch.config.threads = demand.threads;
  launch.config.block_shape = demand.shape;
  launch.build.registers = demand.registers;
  launch.build.barriers = demand.barriers;
  launch.build.static_smem = demand.static_smem;
  launch.config.dynamic_smem = demand.dynamic_smem;
  launch.config.carveout_percent = demand.carveout_percent;
  launch.config.cache = demand.cache != WF_CACHE_NONE ? (gint64)demand.cache : WF_UNKNOWN;
  launch.config.cluster = demand.cluster > 0 ? demand.cluster : WF_UNKNOWN;
  launch.build.max_threads = demand.max_threads > 0 ? demand.max_threads : WF_UNKNOWN;
  launch.build.required_threads
      = demand.required_threads > 0 ? demand.required_threads : WF_UNKNOWN;
  g_array_append_val (launches, launch);
}

/* Both ends of every step along @axis, and the first value beyond the hardware. */
static void
add_steps (GArray *launches, const WfArch *arch, WfDemand demand, WfAxis axis)
{
  g_autoptr (GArray) steps = wf_curve_new (arch, &demand, axis);
  const int lowest = axis == WF_AXIS_REGISTERS ? WF_PROBE_MIN_REGISTERS : axis == WF_AXIS_BARRIERS;

  WF_FOREACH (const WfStep, step, steps)
    {
      const int first = MAX (step->first, lowest);

      if (first < step->last)
        add (launches, wf_demand_with (&demand, axis, first));
      add (launches, wf_demand_with (&demand, axis, step->last));
    }
  add (launches, wf_demand_with (&demand, axis, wf_axis_get_range (axis, arch).last + 1));
}

static void
add_preferences (GArray *launches, const WfArch *arch)
{
  static const int sizes[N_SHARED_SAMPLES] = { 0, 100, 1024, 3000, 10000, 40000 };
  WfDemand demand = plain (WF_WARP_SIZE);

  for (demand.cache = WF_CACHE_SHARED; demand.cache <= WF_CACHE_EQUAL; demand.cache++)
    add_steps (launches, arch, demand, WF_AXIS_SHARED);
  demand.cache = WF_CACHE_NONE;

  for (int percent = 0; percent <= 100 && arch->has_carveout; percent++)
    {
      demand.carveout_percent = percent;
      demand.dynamic_smem = 0;
      if (percent % 25 == 0)
        add_steps (launches, arch, demand, WF_AXIS_SHARED);
      for (int i = 0; i < N_SHARED_SAMPLES; i++)
        {
          demand.dynamic_smem = sizes[i];
          add (launches, demand);
        }
    }
}

static int
get_largest_cluster (const WfArch *arch)
{
  return MAX (arch->max_cluster_portable, arch->max_cluster_nonportable);
}

static void
add_clusters (GArray *launches, const WfArch *arch)
{
  const int beyond = arch->max_cluster_nonportable != WF_UNKNOWN;

  for (int size = 1; arch->max_cluster_portable > 0 && size <= get_largest_cluster (arch) + beyond;
       size++)
    for (int threads = WF_WARP_SIZE; threads <= arch->max_threads_per_block; threads *= 2)
      {
        WfDemand demand = plain (threads);

        demand.cluster = size;
        add (launches, demand);
      }
}

/* Adds launches at each hard limit that has no steps, and one beyond it. */
static void
add_limits (GArray *launches, const WfArch *arch)
{
  for (int beyond = 0; beyond <= 1; beyond++)
    {
      WfDemand fixed = plain (128), deep = plain (arch->max_block[2] + beyond);
      WfDemand bounded = plain (128 + beyond), required = bounded;

      /* ptxas would reject more static shared memory, so the byte beyond the limit is dynamic. */
      fixed.static_smem = arch->default_max_shared_per_block;
      fixed.dynamic_smem = beyond;
      deep.shape = (WfShape){ 1, 1, deep.threads };
      bounded.max_threads = required.required_threads = 128;
      add (launches, fixed);
      add (launches, deep);
      add (launches, bounded);
      add (launches, required);
    }
}

static int
pick (GRand *random, int low, int high)
{
  return g_rand_int_range (random, low, MAX (low, high) + 1);
}

/* Every order of magnitude up to @high is about as likely. */
static int
pick_size (GRand *random, int high)
{
  return pick (random, 0, high >> pick (random, 0, 9));
}

/* The kernels that random launches are drawn from, one for each register count. Counts on either
 * side of an allocation step stay plain, to reuse the kernels compiled for the steps. The others
 * get barriers and static shared memory at random. */
static GArray *
make_pool (const WfArch *arch, GRand *random)
{
  GArray *pool = g_array_new (FALSE, FALSE, sizeof (WfDemand));

  for (int registers = WF_PROBE_MIN_REGISTERS; registers <= WF_PROBE_MAX_REGISTERS; registers++)
    {
      WfDemand demand = plain (0);

      demand.registers = registers;
      if (registers % 8 > 1 && g_rand_boolean (random))
        demand.barriers = pick (random, 1, WF_MAX_BARRIERS);
      if (registers % 8 > 1 && g_rand_boolean (random))
        demand.static_smem = pick_size (random, arch->default_max_shared_per_block);
      g_array_append_val (pool, demand);
    }
  return pool;
}

/* Few registers and small blocks are favoured, or else registers would limit nearly all. */
static void
add_random (GArray *launches, const WfArch *arch, const GArray *pool, GRand *random)
{
  WfDemand demand = g_array_index (pool, WfDemand,
                                   pick (random, 0, (int)(pool->len - 1) >> pick (random, 0, 4)));
  const int kind = pick (random, 0, 9);

  demand.threads = pick (random, 1, arch->max_threads_per_block >> pick (random, 0, 4));
  if (g_rand_boolean (random))
    demand.threads = (demand.threads + WF_WARP_SIZE - 1) / WF_WARP_SIZE * WF_WARP_SIZE;
  if (pick (random, 0, 3) > 0)
    demand.dynamic_smem = pick_size (random, arch->optin_max_shared_per_block);

  if (kind < 3 && arch->has_carveout)
    demand.carveout_percent = pick (random, 0, 100);
  else if (kind == 3)
    demand.cache = pick (random, WF_CACHE_SHARED, WF_CACHE_EQUAL);
  else if (kind == 4 && arch->max_cluster_portable > 0)
    demand.cluster = pick (random, 1, get_largest_cluster (arch));
  add (launches, demand);
}

GArray *
wf_sweep_plan (const WfArch *arch, int seed, int n_random)
{
  GArray *launches = g_array_new (FALSE, FALSE, sizeof (WfLaunch));
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GArray) pool = make_pool (arch, random);

  for (int registers = PLAIN_REGISTERS; registers <= WF_PROBE_MAX_REGISTERS; registers += 40)
    add_steps (launches, arch,
               WF_DEMAND (.threads = WF_WARP_SIZE, .registers = registers, .barriers = 1),
               WF_AXIS_THREADS);
  for (int threads = WF_WARP_SIZE; threads <= arch->max_threads_per_block; threads += WF_WARP_SIZE)
    add_steps (launches, arch, plain (threads), WF_AXIS_REGISTERS);
  for (int threads = WF_WARP_SIZE; threads <= arch->max_threads_per_block; threads *= 2)
    {
      add_steps (launches, arch, plain (threads), WF_AXIS_SHARED);
      add_steps (launches, arch, plain (threads), WF_AXIS_BARRIERS);
    }
  add_preferences (launches, arch);
  add_clusters (launches, arch);
  add_limits (launches, arch);

  for (int i = 0; i < n_random; i++)
    add_random (launches, arch, pool, random);
  return launches;
}
