#pragma once

#include "chart/wf-launch-chart.h"
#include "validate/wf-validation.h"

/* Adds to a block-size curve the counts in @results that were made for its kernel, as it now
 * stands, on its architecture. */
void wf_curve_chart_add_measurements (WfChart *self, const WfValidation *results);

/* The predicted curve of one of the kernels in @results, @name's if it is there, with the counts
 * over it. It needs no loaded kernels. NULL if @catalog lacks the device's architecture. */
WfChart *wf_measured_chart_new (const WfValidation *results, const char *name,
                                const WfCatalog *catalog, WfHeight height);

/* Throughput against occupancy; NULL if @results has no timing of @workload. */
WfChart *wf_latency_chart_new (const WfValidation *results, WfWorkload workload);
