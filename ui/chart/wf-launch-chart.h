#pragma once

#include "chart/wf-chart.h"

/* Charts of one launch. Each takes an evaluated row, whose kernel's list must outlive the chart. */

typedef enum
{
  WF_HEIGHT_PERCENT,
  WF_HEIGHT_WARPS,
} WfHeight;

/* An axis's title, such as "Threads per block", and its unit, such as "thread". */
const char *wf_axis_get_title (WfAxis axis);
const char *wf_axis_get_unit (WfAxis axis);

/* The scale of @axis on @arch. Its stops are the values that a slider or an arrow key can
 * select. */
WfScale wf_axis_get_scale (WfAxis axis, const WfArch *arch);

/* An empty chart, with a copy of @row. */
WfChart *wf_launch_chart_new (const char *title, const WfRow *row, WfScale x, WfScale y);

/* Marks and describes the chart's `current` point. It is labelled "Current" only if the input gives
 * the block size. */
void wf_launch_chart_add_point (WfChart *self, gboolean has_key);

/* Occupancy along @axis. */
WfChart *wf_curve_chart_new (const WfRow *row, WfAxis axis, WfHeight height);

/* The bare block-size curve, with no current point to move. */
WfChart *wf_fixed_curve_chart_new (const WfRow *row, const char *title, WfHeight height);

/* The y value of @warps on a curve chart: a percentage or a number of warps. */
double wf_curve_chart_get_height (const WfChart *self, int warps);

/* Whether barriers could limit @row's occupancy, so that their curve is worth showing. */
gboolean wf_curve_chart_needs_barriers (const WfRow *row);

/* The result at a picked point, in words. On a curve, this also moves @at onto the curve. */
char *wf_launch_chart_dup_readout (const WfChart *self, WfPoint *at);
