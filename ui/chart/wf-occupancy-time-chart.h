#pragma once

#include "chart/wf-chart.h"

/* The measured curve in the tuning of @row's launch, drawn over the occupancy that each number of
 * its blocks gives. NULL if it has none. */
WfChart *wf_occupancy_time_chart_new (const WfRow *row);
