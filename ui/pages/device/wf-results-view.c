#include "pages/device/wf-results-view.h"

#include "chart/wf-measured-chart.h"
#include "kernel/names/wf-demangle.h"
#include "validate/wf-validation-summary.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-table-view.h"
#include "widgets/wf-widget.h"

struct _WfResultsView
{
  AdwBin parent_instance;
  GtkLabel *outcome, *device;
  GtkWidget *charts, *save;
  WfChartView *first_chart, *second_chart;
  WfTableView *counts, *timings;
};

G_DEFINE_FINAL_TYPE (WfResultsView, wf_results_view, ADW_TYPE_BIN)

static void
wf_results_view_class_init (WfResultsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WF_TYPE_CHART_VIEW);
  g_type_ensure (WF_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/device/wf-results-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, outcome);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, device);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, charts);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, save);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, first_chart);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, second_chart);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, counts);
  gtk_widget_class_bind_template_child (widget_class, WfResultsView, timings);
}

static void
wf_results_view_init (WfResultsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_table_view_add_column (self->counts, "Kernel", WF_COLUMN_WIDE_TEXT);
  wf_table_view_add_column (self->counts, "Threads", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->counts, "Blocks by\nthe model", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->counts, "By the\nCUDA API", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->counts, "Measured on\nthe device", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->counts, "Verdict", WF_COLUMN_TEXT);
  wf_table_view_add_column (self->counts, "Note", WF_COLUMN_WIDE_TEXT);
  wf_table_view_add_column (self->timings, "How much occupancy is enough", WF_COLUMN_WIDE_TEXT);
}

static const char *
format_count (int count, WfWord *word)
{
  *word = wf_word_count (count);
  return count != WF_UNKNOWN ? word->text : NULL;
}

static void
show_counts (WfTableView *table, const WfValidation *results)
{
  for (guint i = 0; i < wf_validation_get_n_measurements (results); i++)
    {
      const WfMeasurement row = wf_validation_get_measurement (results, i);
      g_autofree char *name = wf_name_dup_short (wf_launch_get_title (&row.launch), 120);
      WfWord words[4];
      const char *const cells[] = {
        name,
        format_count (row.threads, &words[0]),
        format_count (row.predicted_blocks, &words[1]),
        format_count (row.runtime_blocks, &words[2]),
        format_count (row.measured_blocks, &words[3]),
        wf_verdict_get_label (row.verdict),
        row.note != NULL ? row.note : row.refusal,
      };

      wf_table_view_add_row (table, cells, 0, row.verdict == WF_VERDICT_MISMATCH ? "error" : NULL);
    }
  wf_table_view_commit (table);
}

static void
show_timings (WfTableView *table, const WfValidation *results)
{
  g_autoptr (GArray) points = wf_validation_dup_points (results);
  g_autoptr (GArray) series = wf_latency_series_new (points);

  WF_FOREACH (const WfLatencySeries, other, series)
    {
      g_autofree char *text = wf_latency_series_dup_text (other);

      wf_table_view_add_row (table, (const char *const[]){ text }, 0, NULL);
    }
  wf_table_view_commit (table);
}

static void
show_charts (const WfResultsView *self, const WfValidation *results, const WfDocument *document)
{
  WfChart *first = NULL, *second = wf_latency_chart_new (results, WF_WORKLOAD_ARITHMETIC);

  if (results->mode == WF_MODE_LATENCY)
    first = wf_latency_chart_new (results, WF_WORKLOAD_MEMORY);
  else if (results->mode == WF_MODE_CURVE)
    first = wf_measured_chart_new (results, wf_document_get_row (document)->launch->build.name,
                                   wf_document_get_catalog (document),
                                   wf_document_get_shows_warps (document) ? WF_HEIGHT_WARPS
                                                                          : WF_HEIGHT_PERCENT);
  gtk_widget_set_visible (self->charts, first != NULL || second != NULL);
  wf_chart_view_take_chart (self->first_chart, first);
  wf_chart_view_take_chart (self->second_chart, second);
}

void
wf_results_view_show (WfResultsView *self, const WfValidation *results, gboolean is_live,
                      const WfDocument *document)
{
  const gboolean is_timed = results->mode == WF_MODE_LATENCY;
  g_autofree char *outcome = is_live ? NULL : wf_validation_dup_summary (results);
  g_autofree char *device = wf_device_dup_text (&results->device);

  wf_label_show (self->outcome, outcome);
  wf_widget_set_class (GTK_WIDGET (self->outcome), "error", wf_validation_failed (results));
  wf_label_printf (self->device, "Measured on %s", device);
  gtk_widget_set_visible (self->save, !is_live);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->save), "s",
                                    wf_mode_get_key (results->mode));

  show_charts (self, results, document);
  show_counts (self->counts, results);
  show_timings (self->timings, results);
  gtk_widget_set_visible (GTK_WIDGET (self->counts), !is_timed);
  gtk_widget_set_visible (GTK_WIDGET (self->timings), is_timed);
}
