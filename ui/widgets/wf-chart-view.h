#pragma once

#include "chart/wf-chart.h"

#include <adwaita.h>

/* Shows a chart, with a read-out under the pointer. On the chart of a launch, a click, a drag or an
 * arrow key edits the document of the WfPane that the view is in. */
#define WF_TYPE_CHART_VIEW (wf_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (WfChartView, wf_chart_view, WF, CHART_VIEW, GtkWidget)

/* Takes @chart. NULL hides the view. */
void wf_chart_view_take_chart (WfChartView *self, WfChart *chart);

/* Adds to @charts each one (const WfChart *) that is on show inside @widget. */
void wf_chart_view_collect (GtkWidget *widget, GPtrArray *charts);
