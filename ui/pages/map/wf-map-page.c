#include "pages/map/wf-map-page.h"

#include "chart/wf-map-chart.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-widget.h"

struct _WfMapPage
{
  WfPane parent_instance;
  GtkToggleButton *by_registers, *by_occupancy;
  WfChartView *chart;
};

G_DEFINE_FINAL_TYPE (WfMapPage, wf_map_page, WF_TYPE_PANE)

static void
wf_map_page_update (WfPane *pane, WfDocument *document)
{
  const WfMapPage *self = WF_MAP_PAGE (pane);
  const WfRow *row = wf_document_get_row (document);
  const WfAxis axis
      = gtk_toggle_button_get_active (self->by_registers) ? WF_AXIS_REGISTERS : WF_AXIS_SHARED;
  const WfColoring coloring = gtk_toggle_button_get_active (self->by_occupancy)
                                  ? WF_COLORING_OCCUPANCY
                                  : WF_COLORING_LIMITER;

  wf_chart_view_take_chart (self->chart,
                            row->evaluated ? wf_map_chart_new (row, axis, coloring) : NULL);
}

static void
wf_map_page_class_init (WfMapPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  WF_PANE_CLASS (klass)->update = wf_map_page_update;
  g_type_ensure (WF_TYPE_CHART_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/map/wf-map-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfMapPage, by_registers);
  gtk_widget_class_bind_template_child (widget_class, WfMapPage, by_occupancy);
  gtk_widget_class_bind_template_child (widget_class, WfMapPage, chart);
  gtk_widget_class_bind_template_callback (widget_class, wf_pane_update);
}

static void
wf_map_page_init (WfMapPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
