#include "validate/wf-latency-run.h"

#include "base/wf-statistics.h"
#include "hardware/wf-curve.h"
#include "validate/wf-trial.h"

#include <math.h>

/* One warp for each of an SM's four schedulers, with registers that allow full occupancy. */
#define THREADS 128
#define REGISTERS 32
#define N_SERIES 4

/* A sample lasts about a millisecond, which fits between another process's time slices and is far
 * below any watchdog's limit. */
#define SAMPLE_CLOCKS 2000000

#define N_WARM_UPS 3
#define N_FIRST_WARM_UPS 50 /* The clocks of an idle GPU take a while to rise. */
#define N_SAMPLES 15
#define MAX_SPREAD_PERCENT 15

typedef struct
{
  int blocks, shared_bytes;
} Level;

/* The carve-out is the largest at every level, so that the L1 cache is the same size in all. */
static WfDemand
make_demand (const WfArch *arch, int shared_bytes)
{
  WfDemand demand = WF_DEMAND (.threads = THREADS, .registers = REGISTERS, .barriers = 1,
                               .dynamic_smem = shared_bytes);

  if (arch->has_carveout)
    demand.carveout_percent = 100;
  return demand;
}

/* Each reachable number of blocks per SM, lowest first, with the shared memory that gives it. */
static GArray *
find_levels (const WfArch *arch)
{
  const WfDemand demand = make_demand (arch, 0);
  g_autoptr (GArray) steps = wf_curve_new (arch, &demand, WF_AXIS_SHARED);
  GArray *levels = g_array_new (FALSE, FALSE, sizeof (Level));

  for (guint i = steps->len, blocks = 0; i-- > 0;)
    {
      const WfStep *step = &g_array_index (steps, WfStep, i);
      const Level level = { step->blocks, step->last };

      if (step->blocks > (int)blocks)
        {
          g_array_append_val (levels, level);
          blocks = step->blocks;
        }
    }
  return levels;
}

static gboolean
time_point (WfProbeBackend *backend, const WfProbe *probe, int n_warm_ups, WfLatencyPoint *point,
            GError **error)
{
  const double work_per_iteration = probe->workload == WF_WORKLOAD_MEMORY
                                        ? probe->operations * WF_PROBE_LOAD_BYTES
                                        : 2 * WF_PROBE_FMAS;
  double rates[N_SAMPLES], median, spread;
  WfCount count;

  /* The count lasts as long as a sample, so it also shows that a sample can run without being
   * preempted. */
  if (!wf_trial_count (backend, probe, point->blocks, SAMPLE_CLOCKS, &count, error))
    return FALSE;
  if (count.outcome == WF_OUTCOME_RAN)
    point->measured_blocks = count.blocks;
  if (point->measured_blocks != point->blocks)
    return TRUE;

  for (int i = -n_warm_ups; i < N_SAMPLES; i++)
    {
      WfSample sample;

      if (!backend->time (backend, probe, point->blocks, SAMPLE_CLOCKS, &sample, error))
        return FALSE;
      /* Units per nanosecond are billions per second. */
      rates[MAX (i, 0)] = sample.ns > 0 ? work_per_iteration * sample.iterations / sample.ns : 0;
    }

  median = wf_median (rates, N_SAMPLES);
  spread = rates[N_SAMPLES - 1 - N_SAMPLES / 4] - rates[N_SAMPLES / 4];
  point->samples = N_SAMPLES;
  if (median > 0 && 100 * spread <= MAX_SPREAD_PERCENT * median)
    {
      point->throughput = median;
      point->spread_percent = 100 * spread / median;
    }
  return TRUE;
}

gboolean
wf_latency_run (WfProbeBackend *backend, const WfArch *arch, WfValidationStream *stream,
                GError **error)
{
  g_autoptr (GArray) levels = find_levels (arch);
  const guint total = WF_N_WORKLOADS * N_SERIES * levels->len;

  if (!wf_validation_open (stream, WF_MODE_LATENCY, &backend->device, WF_UNKNOWN, total, error))
    return FALSE;

  for (guint i = 0; i < total; i++)
    {
      const guint series = i / levels->len;
      const Level *level = &g_array_index (levels, Level, i % levels->len);
      const WfProbe probe
          = { make_demand (arch, level->shared_bytes), series / N_SERIES, 1 << series % N_SERIES };
      const int warps = level->blocks * THREADS / WF_WARP_SIZE;
      WfLatencyPoint point = {
        .workload = probe.workload,
        .operations = probe.operations,
        .threads = THREADS,
        .blocks = level->blocks,
        .warps = warps,
        .occupancy_percent = wf_occupancy_percent (arch, warps),
        .measured_blocks = WF_UNKNOWN,
        .throughput = NAN,
        .spread_percent = NAN,
      };

      if (!wf_progress_check (stream->progress, error)
          || !time_point (backend, &probe, i % levels->len == 0 ? N_FIRST_WARM_UPS : N_WARM_UPS,
                          &point, error)
          || !wf_validation_add_point (stream, &point, error))
        return FALSE;
    }
  return TRUE;
}
