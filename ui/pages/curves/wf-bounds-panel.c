#include "pages/curves/wf-bounds-panel.h"

#include "advice/wf-advice.h"
#include "base/wf-error.h"
#include "chart/wf-bounds-chart.h"
#include "jobs/wf-job-bar.h"
#include "tune/wf-next-caps.h"
#include "widgets/wf-advice-row.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-widget.h"

struct _WfBoundsPanel
{
  WfPane parent_instance;
  GtkWidget *content;
  WfAdviceRow *next_step;
  GtkLabel *problem;
  WfJobBar *jobs;
  WfChartView *chart;

  /* The launch that was swept. The chart is hidden while another one is shown. */
  WfReport *basis;
  guint index;
  WfReport *swept; /* It has only that launch. */
  GArray *steps;
};

G_DEFINE_FINAL_TYPE (WfBoundsPanel, wf_bounds_panel, WF_TYPE_PANE)

typedef struct
{
  WfJob job;
  WfBoundsPanel *panel;
  WfReport *basis;
  guint index;
  WfSource *source;
  const char *path; /* Of a source file; NULL for a binary. */
  WfReport *report; /* A report with only the row to sweep. */
  GArray *steps;
} Sweep;

/* The launch that a sweep starts from: the what-if's, with the compiler's real figures. */
static WfLaunch
get_swept_kernel (const WfItem *item)
{
  WfLaunch launch = *wf_item_get_row (item)->launch;

  wf_fields_copy (wf_fields_with_role (WF_ROLES_COMPILED), wf_item_get_real_row (item)->launch,
                  &launch);
  return launch;
}

static gboolean
can_sweep (const WfDocument *document)
{
  const WfSource *source = wf_document_get_source (document);
  const WfRow *row = wf_document_get_row (document);
  const WfRow *real = wf_document_get_real_row (document);
  g_auto (GStrv) files = NULL;

  if (source == NULL || !row->evaluated)
    return FALSE;
  if (wf_source_find_compilable (source, row->launch) != NULL)
    return TRUE;
  /* Most kernels of a binary have no cap to try, and the charts get the room. */
  if (!wf_row_has_ptx (real)
      || !(wf_launch_spills (real->launch) || wf_cap_find_next (row).registers > 0
           || wf_cap_find_next (real).registers > 0))
    return FALSE;
  /* Not wf_bounds_find_path(), which opens the file: this runs on every update. */
  files = wf_launch_dup_sources (row->launch);
  WF_FOREACH_PTR (const WfTranslationUnit, unit,
                  wf_launch_list_get_units (wf_document_get_report (document)->launches))
    if (g_strv_contains ((const char *const *)files, unit->label))
      return TRUE;
  for (gsize i = 0; files[i] != NULL; i++)
    if (g_strv_contains (wf_launch_list_get_paths (wf_document_get_report (document)->launches),
                         files[i]))
      return TRUE;
  return FALSE;
}

/* Shows the advice for the next step again, now with what its cap compiled to. */
static void
show_next_step (const WfBoundsPanel *self, gboolean has_steps)
{
  g_autoptr (GArray) advice = NULL;
  WfCapped capped;

  if (has_steps && wf_next_cap_find (self->steps, 0, wf_report_get_row (self->swept, 0), &capped))
    {
      WfRow row = *wf_report_get_row (self->swept, 0);

      row.capped = &capped;
      advice = wf_advice_list_new_of (&row, 1U << WF_RULE_NEXT_STEP);
      wf_advice_row_set (self->next_step, &g_array_index (advice, WfFinding, 0), WF_ADVICE_WHOLE);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->next_step), advice != NULL);
}

static void
wf_bounds_panel_update (WfPane *pane, WfDocument *document)
{
  const WfBoundsPanel *self = WF_BOUNDS_PANEL (pane);
  const WfItem *item = wf_document_get_current (document);
  const WfLaunch launch = get_swept_kernel (item);
  const gboolean is_swept = wf_document_get_report (document) == self->basis
                            && item->index == self->index
                            && wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES), &launch,
                                                  wf_report_get_row (self->swept, 0)->launch)
                                   == 0;

  gtk_widget_set_visible (self->content, can_sweep (document));
  gtk_widget_set_visible (GTK_WIDGET (self->problem), is_swept && self->steps == NULL);
  show_next_step (self, is_swept && self->steps != NULL);
  wf_chart_view_take_chart (self->chart, is_swept && self->steps != NULL ? wf_bounds_chart_new (
                                             self->steps, wf_item_get_row (item)->target.arch)
                                                                         : NULL);
}

static gboolean
run_sweep (WfJob *job, GError **error)
{
  Sweep *sweep = (Sweep *)job;
  const WfReport *report = sweep->report;
  const WfRow *row = wf_report_get_row (report, 0);
  const WfReadOptions options = {
    .catalog = report->catalog,
    .target = row->target.arch,
    .target_code = row->launch->build.arch,
    .compiler_flags
    = sweep->path != NULL ? (const char *const *)sweep->source->compiler_flags : NULL,
    .progress = &job->progress,
  };
  const char *path = sweep->path != NULL ? sweep->path : wf_bounds_find_path (report, row);

  if (path == NULL)
    return wf_refuse (error,
                      "Recompiling needs the kernel's source file, or a binary with its PTX.");
  if (sweep->path != NULL && sweep->source->flags_state != WF_FLAGS_SOUND)
    return wf_refuse (error, "This workspace compiles only when you ask. Confirm its flags under "
                             "Compiler Flags in the menu, then sweep again.");
  sweep->steps = wf_bounds_sweep (path, NULL, report, FALSE, &options, error);
  return sweep->steps != NULL;
}

/* Waits to focus the widget until it has been allocated, because only then can the page scroll to
 * it. */
static gboolean
focus_when_placed (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  if (gtk_widget_get_mapped (widget) && gtk_widget_get_height (widget) == 0)
    return G_SOURCE_CONTINUE;
  gtk_widget_grab_focus (widget);
  return G_SOURCE_REMOVE;
}

static void
finish_sweep (WfJob *job, const GError *error)
{
  Sweep *sweep = (Sweep *)job;
  WfBoundsPanel *self = sweep->panel;
  GtkWidget *outcome;

  g_clear_pointer (&self->basis, wf_report_unref);
  self->basis = wf_report_ref (sweep->basis);
  self->index = sweep->index;
  g_clear_pointer (&self->swept, wf_report_unref);
  self->swept = wf_report_ref (sweep->report);
  g_clear_pointer (&self->steps, g_array_unref);
  self->steps = g_steal_pointer (&sweep->steps);
  wf_label_set (self->problem, error != NULL ? error->message : NULL);
  wf_pane_update (WF_PANE (self));
  outcome = error != NULL ? GTK_WIDGET (self->problem) : GTK_WIDGET (self->chart);
  if (gtk_widget_get_mapped (outcome))
    gtk_widget_add_tick_callback (outcome, focus_when_placed, NULL, NULL);
}

static void
clear_sweep (WfJob *job)
{
  Sweep *sweep = (Sweep *)job;

  wf_report_unref (sweep->basis);
  wf_source_unref (sweep->source);
  wf_report_unref (sweep->report);
  g_clear_pointer (&sweep->steps, g_array_unref);
}

static void
on_sweep (WfBoundsPanel *self)
{
  static const WfJobKind kind = { run_sweep, finish_sweep, clear_sweep };
  const WfDocument *document = wf_pane_get_document (WF_PANE (self));
  const WfLaunch launch = get_swept_kernel (wf_document_get_current (document));
  WfRow row
      = wf_row_evaluate (&launch, wf_document_get_catalog (document),
                         wf_document_get_target (document), wf_document_get_opt_in (document));
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  Sweep *sweep = g_new0 (Sweep, 1);

  row.family = wf_document_get_row (document)->family;
  sweep->panel = self;
  sweep->basis = wf_report_ref (wf_document_get_report (document));
  sweep->index = wf_document_get_current (document)->index;
  sweep->source = wf_source_ref (wf_document_get_source (document));
  sweep->path = wf_source_find_compilable (sweep->source, &launch);
  g_ptr_array_add (rows, (gpointer)&row);
  sweep->report = wf_report_new_of_rows (wf_document_get_report (document), rows);
  wf_job_bar_run (self->jobs, &kind, &sweep->job, "Recompiling");
}

static void
wf_bounds_panel_finalize (GObject *object)
{
  WfBoundsPanel *self = WF_BOUNDS_PANEL (object);

  g_clear_pointer (&self->basis, wf_report_unref);
  g_clear_pointer (&self->swept, wf_report_unref);
  g_clear_pointer (&self->steps, g_array_unref);
  G_OBJECT_CLASS (wf_bounds_panel_parent_class)->finalize (object);
}

static void
wf_bounds_panel_class_init (WfBoundsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_bounds_panel_finalize;
  WF_PANE_CLASS (klass)->update = wf_bounds_panel_update;
  g_type_ensure (WF_TYPE_ADVICE_ROW);
  g_type_ensure (WF_TYPE_CHART_VIEW);
  g_type_ensure (WF_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/curves/wf-bounds-panel.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfBoundsPanel, content);
  gtk_widget_class_bind_template_child (widget_class, WfBoundsPanel, problem);
  gtk_widget_class_bind_template_child (widget_class, WfBoundsPanel, next_step);
  gtk_widget_class_bind_template_child (widget_class, WfBoundsPanel, jobs);
  gtk_widget_class_bind_template_child (widget_class, WfBoundsPanel, chart);
  gtk_widget_class_bind_template_callback (widget_class, on_sweep);
}

static void
wf_bounds_panel_init (WfBoundsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
