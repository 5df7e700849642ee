#pragma once

#include "chart/wf-chart.h"

typedef enum
{
  WF_COLORING_OCCUPANCY,
  WF_COLORING_LIMITER,
} WfColoring;

/* Block size against @axis, which is registers or shared memory, for an evaluated @row. */
WfChart *wf_map_chart_new (const WfRow *row, WfAxis axis, WfColoring coloring);
