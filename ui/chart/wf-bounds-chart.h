#pragma once

#include "chart/wf-chart.h"

/* Spills against occupancy, for the WfBoundsSteps of one kernel on @arch. */
WfChart *wf_bounds_chart_new (const GArray *steps, const WfArch *arch);
