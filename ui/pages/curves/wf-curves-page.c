#include "pages/curves/wf-curves-page.h"

#include "advice/wf-advice.h"
#include "chart/wf-measured-chart.h"
#include "pages/curves/wf-bounds-panel.h"
#include "widgets/wf-advice-row.h"
#include "widgets/wf-chart-grid.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-widget.h"

struct _WfCurvesPage
{
  WfPane parent_instance;
  WfAdviceRow *answer;
  GtkBox *others;
  WfChartView *threads, *registers, *shared, *barriers;

  /* The finding whose what-if is on show; it has no text if there is none. The findings of the
   * what-if would have no edit to copy, so this one keeps its place among them. */
  WfFinding tried;
  WfLaunch before_trying;  /* Only the figures of these launches are used. */
  const WfLaunch *subject; /* The real launch. It may be freed, so only its address is compared. */
};

G_DEFINE_FINAL_TYPE (WfCurvesPage, wf_curves_page, WF_TYPE_PANE)

static gboolean
is_tried (const WfCurvesPage *self, const WfFinding *finding)
{
  return g_strcmp0 (finding->text, self->tried.text) == 0;
}

static void
on_try (WfCurvesPage *self, WfAdviceRow *row)
{
  WfDocument *document = wf_pane_get_document (WF_PANE (self));
  const WfFinding *finding = wf_advice_row_get_finding (row);
  const gboolean undoes = is_tried (self, finding);
  const WfLaunch next = undoes ? self->before_trying : finding->what_if;

  wf_finding_clear (&self->tried);
  if (!undoes)
    self->tried = wf_finding_copy (finding);
  self->before_trying = *wf_document_get_row (document)->launch;
  self->subject = wf_document_get_real_row (document)->launch;
  wf_document_edit (document, &next);
}

static void
keep_tried (WfCurvesPage *self, GArray *list, const WfDocument *document)
{
  guint place = 0;

  if (self->subject != wf_document_get_real_row (document)->launch
      || wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES), &self->tried.what_if,
                            wf_document_get_row (document)->launch)
             != 0)
    wf_finding_clear (&self->tried);
  if (self->tried.text == NULL)
    return;
  while (place < list->len && g_array_index (list, WfFinding, place).rule < self->tried.rule)
    place++;
  while (place < list->len && g_array_index (list, WfFinding, place).rule == self->tried.rule)
    g_array_remove_index (list, place);
  g_array_insert_vals (list, place, (WfFinding[]){ wf_finding_copy (&self->tried) }, 1);
}

static GtkWidget *
get_next_row (WfCurvesPage *self, GtkWidget *previous)
{
  const GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self->others));
  GtkWidget *row = wf_box_get_next_row (self->others, previous, WF_TYPE_ADVICE_ROW);

  if (previous == last)
    g_signal_connect_swapped (row, "try", G_CALLBACK (on_try), self);
  return row;
}

/* The first finding goes above the charts, and the rest under them. */
static void
show_findings (WfCurvesPage *self, const WfDocument *document)
{
  const WfEvaluation *evaluation = wf_document_get_evaluation (document);
  g_autoptr (GArray) list = wf_advice_list_new (wf_document_get_row (document));
  GtkWidget *row = NULL;
  gboolean has_answer = FALSE;

  wf_findings_add_remedies (list, evaluation->report->remedies);
  keep_tried (self, list, document);
  WF_FOREACH (const WfFinding, finding, list)
    if (!g_ptr_array_find_with_equal_func (evaluation->notes, finding->text, g_str_equal, NULL))
      {
        row = has_answer ? get_next_row (self, row) : NULL;
        wf_advice_row_set (has_answer ? WF_ADVICE_ROW (row) : self->answer, finding,
                           WF_ADVICE_FOLDS | (is_tried (self, finding) ? WF_ADVICE_IS_TRIED : 0));
        has_answer = TRUE;
      }
  wf_box_hide_rest (self->others, row);
  gtk_widget_set_visible (GTK_WIDGET (self->others), row != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->answer), has_answer);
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
  WfCurvesPage *self = WF_CURVES_PAGE (pane);
  WfChartView *const views[WF_N_AXES]
      = { self->threads, self->registers, self->shared, self->barriers };

  show_findings (self, document);
  for (WfAxis axis = 0; axis < WF_N_AXES; axis++)
    wf_chart_view_take_chart (views[axis], new_chart (document, axis));
}

static void
wf_curves_page_finalize (GObject *object)
{
  wf_finding_clear (&WF_CURVES_PAGE (object)->tried);
  G_OBJECT_CLASS (wf_curves_page_parent_class)->finalize (object);
}

static void
wf_curves_page_class_init (WfCurvesPageClass *klass)
{
  static const char *const watched[] = { "row", "shows-warps", "results", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_curves_page_finalize;
  WF_PANE_CLASS (klass)->update = wf_curves_page_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_ADVICE_ROW);
  g_type_ensure (WF_TYPE_CHART_GRID);
  g_type_ensure (WF_TYPE_CHART_VIEW);
  g_type_ensure (WF_TYPE_BOUNDS_PANEL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/curves/wf-curves-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, answer);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, others);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, threads);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, registers);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, shared);
  gtk_widget_class_bind_template_child (widget_class, WfCurvesPage, barriers);
  gtk_widget_class_bind_template_callback (widget_class, on_try);
}

static void
wf_curves_page_init (WfCurvesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
