#pragma once

#include "chart/wf-chart.h"

/* Charts of one launch. Each takes a judged row, whose kernel's list must outlive the chart. */

typedef enum
{
  WF_HEIGHT_PERCENT,
  WF_HEIGHT_WARPS,
} WfHeight;

typedef enum
{
  WF_COLORING_OCCUPANCY,
  WF_COLORING_LIMITER,
} WfColoring;

/* "Threads per block". */
const char *wf_axis_get_title (WfAxis axis);

/* The values of @axis on @arch, with a stop at each that a slider or an arrow key reaches. */
WfScale wf_axis_get_scale (WfAxis axis, const WfArch *arch);

/* Occupancy along @axis. */
WfChart *wf_curve_chart_new (const WfRow *row, WfAxis axis, WfHeight height);

/* The bare block-size curve, with no current point to move. */
WfChart *wf_fixed_curve_chart_new (const WfRow *row, const char *title, WfHeight height);

/* How high a curve chart draws @warps. */
double wf_curve_chart_get_height (const WfChart *self, int warps);

/* Whether barriers hold @row back anywhere on their axis. */
gboolean wf_curve_chart_needs_barriers (const WfRow *row);

/* Block size against @axis, which is registers or shared memory. */
WfChart *wf_map_chart_new (const WfRow *row, WfAxis axis, WfColoring coloring);

/* The result at a picked point, in words. On a curve, this also moves @at onto the curve. */
char *wf_launch_chart_dup_readout (const WfChart *self, WfPoint *at);
