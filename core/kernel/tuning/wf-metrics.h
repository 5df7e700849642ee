#pragma once

#include <glib.h>

/* What a replay measured of the program's own launch, besides its time. A figure that was not
 * measured is WF_UNKNOWN, or NAN. */

#define WF_MAX_CURVE_POINTS 8

/* The launch's time when an SM is held to that many of its blocks. */
typedef struct
{
  int blocks, warps;
  double occupancy_percent;
  gint64 median_ns;
} WfCurvePoint;

/* How the speed changes as an SM gets its last blocks. */
typedef enum
{
  WF_TREND_UNKNOWN,
  WF_TREND_FLAT,
  WF_TREND_LEVELLING,
  WF_TREND_RISING,
  WF_N_TRENDS,
} WfTrend;

/* The parts of an SM that take only so many instructions in a cycle. */
typedef enum
{
  WF_SM_UNIT_ISSUE, /* The schedulers, which every instruction passes. */
  WF_SM_UNIT_DOUBLE,
  WF_SM_UNIT_SPECIAL, /* For sines, logarithms, reciprocals and roots. */
  WF_SM_UNIT_SHARED,
  WF_N_SM_UNITS,
} WfSmUnit;

typedef struct
{
  WfCurvePoint curve[WF_MAX_CURVE_POINTS]; /* With most blocks first, which is as launched. */
  guint n_points;
  WfTrend trend;
  guint knee;               /* The last point that is as fast as the first. */
  int affordable_registers; /* What a thread may have at the knee. */

  gint64 empty_ns; /* Of an empty kernel on the same grid. */

  /* What the launch read plus what it wrote, with each byte counted once for either, and the time
   * of a copy that moves as much. */
  gint64 moved_bytes, copy_ns;
  gboolean fits_l2; /* So does the copy, which then measures L2 and not the GPU's memory. */

  /* These are estimates, from a sample of the warps. */
  gint64 fetched_bytes;  /* The sectors of all requests, whether or not a cache had them. */
  double sector_percent; /* How much of those would have done, had each request been contiguous. */
  char sector_line[96];  /* The "file:line" that fetches most in vain, or "". */
  gint64 atomics;        /* On global memory, counted for each thread. */
  double busy_percent[WF_N_SM_UNITS]; /* Of the rate that the unit reached on the same GPU. */
} WfMetrics;

/* What holds a launch back. */
typedef enum
{
  WF_BOTTLENECK_NONE, /* It was not looked for. */
#define BOTTLENECK(id, key, label) WF_BOTTLENECK_##id,
#include "kernel/tuning/wf-bottlenecks.def"
#undef BOTTLENECK
  WF_N_BOTTLENECKS,
} WfBottleneck;

WfMetrics wf_metrics_get_unknown (void);

/* The point of its curve with the least time, if that is clearly less than the first's; or NULL. */
const WfCurvePoint *wf_metrics_find_faster_point (const WfMetrics *self);

/* The bandwidth of a launch that takes @ns, as a share of the copy's. It is a lower bound, as a
 * byte may be moved many times. */
double wf_metrics_get_bandwidth_percent (const WfMetrics *self, gint64 ns);

/* The keys are for machines, and the label follows "held back by". All are NULL for the first
 * value, as is the label of an unknown bottleneck. */
const char *wf_bottleneck_get_key (WfBottleneck self);
const char *wf_bottleneck_get_label (WfBottleneck self);
const char *wf_trend_get_key (WfTrend self);

const char *wf_sm_unit_get_key (WfSmUnit self);
