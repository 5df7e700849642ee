#pragma once

#include <gtk/gtk.h>

/* Puts its children side by side, two at most, where each can have "column-width"; and otherwise
 * one above the other. */
#define WF_TYPE_CHART_GRID (wf_chart_grid_get_type ())
G_DECLARE_FINAL_TYPE (WfChartGrid, wf_chart_grid, WF, CHART_GRID, GtkWidget)
