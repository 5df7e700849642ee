#pragma once

#include "chart/wf-chart.h"

/* A heat map of the times of the block shapes in the tuning of @row's launch. NULL unless shapes of
 * several heights were tried. */
WfChart *wf_shape_chart_new (const WfRow *row);
