#pragma once

#include "chart/wf-chart.h"

/* Charts of the times in the tuning of @row's launch, which may still be running. Each function
 * returns NULL if there is nothing to show. */

/* Time against block size, drawn over the occupancy curve. */
WfChart *wf_size_time_chart_new (const WfRow *row);

/* Time against the number of registers that the kernel used under each cap. */
WfChart *wf_register_time_chart_new (const WfRow *row);
