#pragma once

#include "chart/wf-chart.h"

/* Charts of one launch. Each takes a judged row, whose kernel's list must outlive the chart. */

typedef enum
{
  WF_HEIGHT_PERCENT,
  WF_HEIGHT_WARPS,
} WfHeight;

/* "Threads per block", and "thread". */
const char *wf_axis_get_title (WfAxis axis);
const char *wf_axis_get_unit (WfAxis axis);

/* The values of @axis on @arch, with a stop at each that a slider or an arrow key reaches. */
WfScale wf_axis_get_scale (WfAxis axis, const WfArch *arch);

/* An empty chart, with a copy of @row. */
WfChart *wf_launch_chart_new (const char *title, const WfRow *row, WfScale x, WfScale y);

/* Marks and describes its `current` point. Only a size that somebody gave is called current. */
void wf_launch_chart_add_point (WfChart *self, gboolean has_key);

/* Occupancy along @axis. */
WfChart *wf_curve_chart_new (const WfRow *row, WfAxis axis, WfHeight height);

/* The bare block-size curve, with no current point to move. */
WfChart *wf_fixed_curve_chart_new (const WfRow *row, const char *title, WfHeight height);

/* How high a curve chart draws @warps. */
double wf_curve_chart_get_height (const WfChart *self, int warps);

/* Whether barriers hold @row back anywhere on their axis. */
gboolean wf_curve_chart_needs_barriers (const WfRow *row);

/* The result at a picked point, in words. On a curve, this also moves @at onto the curve. */
char *wf_launch_chart_dup_readout (const WfChart *self, WfPoint *at);
