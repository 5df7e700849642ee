#include "pages/curves/wf-curves-page.h"

#include "chart/wf-measured-chart.h"
#include "pages/curves/wf-bounds-panel.h"
#include "widgets/wf-advice-row.h"
#include "widgets/wf-chart-grid.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-widget.h"

#define HOLD_MS 1200

struct _WfCurvesPage
{
  WfPane parent_instance;
  GtkBox *advice, *notes;
  GtkWidget *advice_room;
  WfChartView *threads, *registers, *shared, *barriers;

  /* The launch that was shown last. It may be freed, so only its address is compared. */
  const WfLaunch *launch;
  guint hold_timer;
};

G_DEFINE_FINAL_TYPE (WfCurvesPage, wf_curves_page, WF_TYPE_PANE)

static gboolean
on_hold_over (gpointer data)
{
  WfCurvesPage *self = data;

  self->hold_timer = 0;
  gtk_widget_set_size_request (self->advice_room, -1, -1);
  return G_SOURCE_REMOVE;
}

/* Advice appears and disappears while a slider is dragged. Keeping its height for a moment stops
 * the charts from jumping. */
static void
hold_advice_room (WfCurvesPage *self, const WfLaunch *launch)
{
  g_clear_handle_id (&self->hold_timer, g_source_remove);
  if (launch == self->launch)
    {
      gtk_widget_set_size_request (self->advice_room, -1,
                                   gtk_widget_get_height (self->advice_room));
      self->hold_timer = g_timeout_add (HOLD_MS, on_hold_over, self);
    }
  else
    on_hold_over (self);
  self->launch = launch;
}

static void
show_advice (GtkBox *box, guint kinds, WfDocument *document)
{
  g_autoptr (GArray) list = wf_advice_list_new_of (wf_document_get_row (document), kinds);
  GtkWidget *row = NULL;

  wf_findings_add_remedies (list, wf_document_get_report (document)->remedies);
  WF_FOREACH (const WfFinding, finding, list)
    {
      row = wf_box_get_next_row (box, row, WF_TYPE_ADVICE_ROW);
      wf_advice_row_set (WF_ADVICE_ROW (row), finding, document);
    }
  wf_box_hide_rest (box, row);
  gtk_widget_set_visible (GTK_WIDGET (box), row != NULL);
}

static WfChart *
new_chart (const WfDocument *document, WfAxis axis)
{
  const WfRow *row = wf_document_get_row (document);
  WfChart *chart;

  if (!row->evaluated || (axis == WF_AXIS_BARRIERS && !wf_curve_chart_needs_barriers (row)))
    return NULL;
  chart = wf_curve_chart_new (
      row, axis, wf_document_get_shows_warps (document) ? WF_HEIGHT_WARPS : WF_HEIGHT_PERCENT);
  for (WfMode mode = 0; axis == WF_AXIS_THREADS && mode < WF_N_MODES; mode++)
    if (wf_document_get_results (document, mode) != NULL)
      wf_curve_chart_add_measurements (chart, wf_document_get_results (document, mode));
  return chart;
}

static void
wf_curves_page_update (WfPane *pane, WfDocument *document)
{
  const guint leading_kinds = (1U << WF_RULE_SLACK) - 1;
  WfCurvesPage *self = WF_CURVES_PAGE (pane);
  WfChartView *const views[WF_N_AXES]
      = { self->threads, self->registers, self->shared, self->barriers };

  hold_advice_room (self, wf_item_get_real_row (wf_document_get_current (document))->launch);
  show_advice (self->advice, leading_kinds, document);
  show_advice (self->notes, ~leading_kinds, document);
  for (WfAxis axis = 0; axis < WF_N_AXES; axis++)
    wf_chart_view_take_chart (views[axis], new_chart (document, axis));
}

static void
wf_curves_page_dispose (GObject *object)
{
  WfCurvesPage *self = WF_CURVES_PAGE (object);

  G_OBJECT_CLASS (wf_curves_page_parent_class)->dispose (object);
  g_clear_handle_id (&self->hold_timer, g_source_remove);
}

static void
wf_curves_page_class_init (WfCurvesPageClass *klass)
{
  static const char *const watched[] = { "row", "shows-warps", "results", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wf_curves_page_dispose;
  WF_PANE_CLASS (klass)->update = wf_curves_page_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_CHART_GRID);
  g_type_ensure (WF_TYPE_CHART_VIEW);
  g_type_ensure (WF_TYPE_BOUNDS_PANEL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/curves/wf-curves-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, advice);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, notes);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, advice_room);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, threads);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, registers);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, shared);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, barriers);
}

static void
wf_curves_page_init (WfCurvesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
