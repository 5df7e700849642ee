#include "tune/metrics/wf-diagnosis.h"

#include <math.h>

/* Starting a kernel costs its caller about this long, so a shorter one waits for the host. */
#define SHORT_NS 5000

/* A launch that uses this share of a limit is at that limit. Where more warps gain little, a lower
 * share will do, because something is then known to be busy. */
#define LIMITING_PERCENT 75
#define BUSY_PERCENT 45

/* Access is scattered if at most this much of the sectors is used, and matters if they come to this
 * share of a copy's bandwidth. Memory serves scattered sectors far more slowly than a copy's. */
#define SCATTERED_PERCENT 55
#define FETCHING_PERCENT 20

/* A grid or a last wave is named only if filling the GPU could gain this much. */
#define LEAST_IDLE_RATIO 1.3

/* Few kernels keep an SM busy with less than this share of its warps. */
#define SPARSE_PERCENT 25

/* One address takes about one atomic in a cycle, so at a lower rate none can be kept busy. */
#define ATOMICS_PER_NS 0.5

/* From this occupancy on, there are hardly more warps to be had. */
#define FULL_PERCENT 90

/* The evidence, with shares in percent. A share that is not known is NAN. */
typedef struct
{
  const WfMetrics *metrics;
  const WfLaunchFigures *launch;
  double bandwidth, dispatch, fetching;
  WfSmUnit busiest;
  double busy;
  double ceiling;        /* The speedup at which it would meet the nearest known limit. */
  gboolean is_saturated; /* More warps gain little or nothing. */
} Evidence;

#define FOUND(bottleneck, headroom, ...)                                                           \
  ((WfDiagnosis){ WF_BOTTLENECK_##bottleneck, headroom, WF_REASON (__VA_ARGS__) })
#define NOT_FOUND ((WfDiagnosis){ WF_BOTTLENECK_NONE })

static double
get_headroom (double percent)
{
  return fmax (100 / percent, 1);
}

static WfDiagnosis
blame_bandwidth (const Evidence *self)
{
  const double headroom = get_headroom (self->bandwidth);
  const double rate = (double)self->metrics->moved_bytes / (double)self->launch->ns;

  if (self->metrics->fits_l2)
    return FOUND (L2, headroom, WF_REASON_BY_L2, { rate, self->bandwidth, headroom });
  return FOUND (MEMORY, headroom, WF_REASON_BY_MEMORY, { rate, self->bandwidth, headroom });
}

static WfDiagnosis
find_plain_limit (const Evidence *self)
{
  if (self->launch->ns < SHORT_NS)
    return FOUND (OVERHEAD, NAN, WF_REASON_BY_OVERHEAD, { self->launch->ns });
  if (self->bandwidth >= LIMITING_PERCENT && !(self->dispatch > self->bandwidth))
    return blame_bandwidth (self);
  if (self->dispatch >= LIMITING_PERCENT)
    return FOUND (DISPATCH, self->bandwidth > 0 ? get_headroom (self->bandwidth) : NAN,
                  WF_REASON_BY_DISPATCH, { self->launch->blocks, fmin (self->dispatch, 100) });
  return NOT_FOUND;
}

static const char *
name_limiter (const Evidence *self)
{
  return wf_resource_get_label (g_bit_nth_lsf (self->launch->occupancy.limiters, -1));
}

static double
count_blocks_per_sm (const Evidence *self)
{
  return (double)self->launch->blocks / self->launch->sm_count;
}

/* SMs without a block are idle whatever the kernel does. Otherwise the curve must show that more
 * warps gain, or at least not deny it where more blocks would fit. */
static WfDiagnosis
find_small_grid (const Evidence *self)
{
  const WfLaunchFigures *launch = self->launch;
  const double per_sm = count_blocks_per_sm (self);
  const double percent
      = 100 * per_sm * launch->occupancy.warps_per_block / launch->arch->max_warps_per_sm;
  const double headroom = fmin (get_headroom (percent), self->ceiling);
  const gboolean has_room = LEAST_IDLE_RATIO * per_sm <= launch->occupancy.blocks;

  if (headroom < LEAST_IDLE_RATIO || per_sm > launch->occupancy.blocks)
    return NOT_FOUND;
  if (LEAST_IDLE_RATIO * per_sm <= 1)
    return FOUND (SMALL_GRID, headroom, WF_REASON_BY_IDLE_SMS,
                  { launch->blocks, launch->sm_count, headroom });
  return self->metrics->trend == WF_TREND_RISING
                 || (!self->is_saturated && has_room && percent <= SPARSE_PERCENT)
             ? FOUND (SMALL_GRID, headroom, WF_REASON_BY_SMALL_GRID,
                      { launch->blocks, percent, headroom },
                      .text = has_room ? NULL : name_limiter (self))
             : NOT_FOUND;
}

/* A thin wave takes as long as a full one only if its warps wait. If they keep an SM busy, what
 * counts is that some SMs get a block more than others. */
static WfDiagnosis
find_last_wave (const Evidence *self)
{
  const WfLaunchFigures *launch = self->launch;
  const gboolean waits = self->metrics->trend == WF_TREND_RISING || launch->occupancy.blocks == 1;
  const double waves = count_blocks_per_sm (self) / (waits ? launch->occupancy.blocks : 1);
  const double headroom = fmin (ceil (waves) / waves, self->ceiling);

  if (waves < 1 || headroom < LEAST_IDLE_RATIO)
    return NOT_FOUND;
  return waits ? FOUND (LAST_WAVE, headroom, WF_REASON_BY_LAST_WAVE,
                        { ceil (waves), 100 * (waves - floor (waves)), headroom })
               : FOUND (LAST_WAVE, headroom, WF_REASON_BY_UNEVEN_SMS,
                        { launch->blocks, launch->sm_count, headroom });
}

static WfDiagnosis
blame_unit (const Evidence *self)
{
  const double headroom = get_headroom (self->busy);

  return (WfDiagnosis){ WF_BOTTLENECK_ISSUE + self->busiest, headroom,
                        WF_REASON (WF_REASON_BY_ISSUE + self->busiest,
                                   { fmin (self->busy, 100), headroom }) };
}

static WfDiagnosis
find_busy_part (const Evidence *self)
{
  const WfMetrics *metrics = self->metrics;
  const WfCurvePoint *faster = wf_metrics_find_faster_point (metrics);
  const double least = self->is_saturated ? BUSY_PERCENT : LIMITING_PERCENT;
  const double headroom = fmin (get_headroom (metrics->sector_percent), self->ceiling);

  if (faster != NULL)
    return FOUND (CROWDING, NAN, WF_REASON_BY_CROWDING,
                  { faster->occupancy_percent,
                    (double)metrics->curve->median_ns / (double)faster->median_ns });
  if (self->busy >= least && !(self->bandwidth > self->busy))
    return blame_unit (self);
  if (metrics->sector_percent <= SCATTERED_PERCENT
      && self->fetching >= (self->is_saturated ? FETCHING_PERCENT : LIMITING_PERCENT))
    return FOUND (SCATTER, headroom, WF_REASON_BY_SCATTER, { metrics->sector_percent, headroom },
                  .text = *metrics->sector_line != '\0' ? metrics->sector_line : NULL);
  return self->bandwidth >= least ? blame_bandwidth (self) : NOT_FOUND;
}

/* A kernel at the limit of the memory's bandwidth may still gain from its last warps, so latency is
 * not blamed unless that limit is known to be far. */
static WfDiagnosis
read_curve (const Evidence *self)
{
  const WfMetrics *metrics = self->metrics;
  const WfOccupancy *occupancy = &self->launch->occupancy;
  const double percent = wf_occupancy_percent (self->launch->arch, occupancy->warps);
  const double headroom = fmin (100 / percent, self->ceiling);

  if (metrics->trend == WF_TREND_RISING && percent < FULL_PERCENT
      && count_blocks_per_sm (self) > occupancy->blocks)
    return FOUND (OCCUPANCY, headroom, WF_REASON_BY_OCCUPANCY,
                  { occupancy->blocks, percent, headroom }, .text = name_limiter (self));
  if (isnan (self->bandwidth))
    return FOUND (UNKNOWN, NAN, WF_REASON_BY_UNRECORDED);
  if (metrics->trend == WF_TREND_RISING)
    return FOUND (LATENCY, self->ceiling, WF_REASON_BY_LATENCY,
                  { metrics->curve->occupancy_percent, self->ceiling });
  if (!self->is_saturated)
    return FOUND (UNKNOWN, NAN, WF_REASON_BY_UNKNOWN, { occupancy->blocks == 1 });
  return (double)metrics->atomics >= ATOMICS_PER_NS * (double)self->launch->ns
             ? FOUND (ATOMICS, NAN, WF_REASON_BY_ATOMICS, { metrics->atomics })
             : FOUND (UNKNOWN, NAN, WF_REASON_BY_SOMETHING_SHARED);
}

static Evidence
gather (const WfMetrics *metrics, const WfLaunchFigures *launch)
{
  Evidence self
      = { metrics, launch, wf_metrics_get_bandwidth_percent (metrics, launch->ns),
          metrics->empty_ns > 0 ? 100 * (double)metrics->empty_ns / (double)launch->ns : NAN };

  self.fetching = self.bandwidth * (double)metrics->fetched_bytes / (double)metrics->moved_bytes;
  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    if (metrics->busy_percent[unit] > metrics->busy_percent[self.busiest])
      self.busiest = unit;
  self.busy = metrics->busy_percent[self.busiest];
  self.ceiling = get_headroom (fmax (fmax (self.bandwidth, self.busy), 0));
  self.is_saturated = metrics->trend == WF_TREND_FLAT || metrics->trend == WF_TREND_LEVELLING;
  return self;
}

WfDiagnosis
wf_diagnose (const WfMetrics *metrics, const WfLaunchFigures *launch)
{
  const Evidence evidence = gather (metrics, launch);
  WfDiagnosis plain = find_plain_limit (&evidence), idle, busy;

  plain.is_settled = TRUE;
  if (plain.bottleneck != WF_BOTTLENECK_NONE)
    return plain;
  if (launch->occupancy.blocks <= 0 || launch->sm_count <= 0)
    return FOUND (UNKNOWN, NAN, WF_REASON_BY_UNKNOWN);
  idle = find_small_grid (&evidence);
  if (idle.bottleneck == WF_BOTTLENECK_NONE)
    idle = find_last_wave (&evidence);
  busy = find_busy_part (&evidence);
  /* Where both can be mended, the one with more to gain is named. */
  if (idle.bottleneck != WF_BOTTLENECK_NONE
      && !(busy.bottleneck == WF_BOTTLENECK_SCATTER && busy.headroom > idle.headroom))
    return idle;
  return busy.bottleneck != WF_BOTTLENECK_NONE ? busy : read_curve (&evidence);
}
