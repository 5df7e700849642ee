#pragma once

#include "chart/wf-chart.h"

/* The times of the tuning of @row's use, which may still be under way. Each is NULL if there is
 * nothing to show. */

/* Against block size, over the occupancy curve. */
WfChart *wf_size_time_chart_new (const WfRow *row);

/* Against the registers that each cap left it. */
WfChart *wf_register_time_chart_new (const WfRow *row);
