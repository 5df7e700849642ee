#include "pages/tune/wf-tune-page.h"

#include "advice/wf-variant-text.h"
#include "chart/wf-occupancy-time-chart.h"
#include "chart/wf-shape-chart.h"
#include "chart/wf-time-chart.h"
#include "chart/wf-variant-marks.h"
#include "kernel/wf-field.h"
#include "pages/tune/wf-advised-job.h"
#include "pages/tune/wf-patch-view.h"
#include "pages/tune/wf-verdict-view.h"
#include "widgets/wf-chart-grid.h"
#include "widgets/wf-chart-view.h"
#include "widgets/wf-table-view.h"
#include "widgets/wf-widget.h"
#include "widgets/wf-wrap-layout.h"

#include <math.h>

struct _WfTunePage
{
  WfPane parent_instance;
  GtkLabel *gain, *comparison_title, *comparison_text;
  GtkWidget *comparison, *measured, *example, *advise, *tune_hottest, *patch;
  GtkBox *answers;
  WfJobBar *jobs;
  AdwStatusPage *empty;
  WfVerdictView *verdict;
  WfChartView *warps, *sizes, *shapes, *registers;
  GtkExpander *expander, *builds_expander;
  WfTableView *variants, *builds;
};

G_DEFINE_FINAL_TYPE (WfTunePage, wf_tune_page, WF_TYPE_PANE)

static void
show_comparison (WfTunePage *self, const WfKernelChange *news)
{
  const gboolean is_known = news != NULL && news->time.is_known;
  const WfTuning *former = is_known ? news->former_tuning : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (is_known && !gtk_widget_get_visible (self->comparison))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (
                                  GTK_SCROLLED_WINDOW (adw_bin_get_child (ADW_BIN (self)))),
                              0);
  gtk_widget_set_visible (self->comparison, is_known);
  if (!is_known)
    return;
  wf_label_printf (self->comparison_title, "Before and after: %s to %s, %s",
                   wf_word_duration ((gint64)news->time.before_ns).text,
                   wf_word_duration ((gint64)news->time.after_ns).text,
                   wf_time_change_format (&news->time).text);
  wf_widget_set_class (GTK_WIDGET (self->comparison_title), "success",
                       wf_time_change_is_faster (&news->time));
  wf_widget_set_class (GTK_WIDGET (self->comparison_title), "error",
                       wf_time_change_is_slower (&news->time));

  g_string_printf (
      text, "The mean time of a launch in the program’s last two runs, in which %s may be chance.",
      WF_PERCENT (round (news->time.noise_percent)));
  if (*news->text == '\0')
    g_string_append (text, " Its launch and its resources have not changed.");
  else
    g_string_append_printf (text, " What changed: %s.", news->text);
  if (*news->text != '\0' && former != NULL && former->outcome == WF_TUNING_FASTER)
    g_string_append_printf (text, " In replay, the tuned edit was %s as fast.",
                            wf_tuning_format_gain (former).text);
  wf_label_set (self->comparison_text, text->str);
}

static void
add_variant (WfTableView *table, const WfTuning *tuning, const WfVariant *variant)
{
  const gboolean is_timed = wf_variant_was_timed (variant);
  const WfWord time = wf_word_duration (MAX (variant->median_ns, 0));
  const WfWord block = wf_shape_format_short (variant->dimensions.block);
  const WfWord grid = wf_shape_format_short (variant->dimensions.grid);
  const WfWord registers = wf_word_count (variant->registers);
  const WfWord occupancy = wf_word_percent (fmax (variant->occupancy_percent, 0));
  g_autofree char *change = wf_variant_dup_change (variant, &tuning->original);
  g_autofree char *result = wf_variant_dup_result (variant);
  const char *const cells[] = {
    is_timed ? time.text : NULL,
    block.text,
    grid.text,
    variant->registers != WF_UNKNOWN ? registers.text : NULL,
    !isnan (variant->occupancy_percent) ? occupancy.text : NULL,
    change,
    result,
  };

  wf_table_view_add_row (table, cells, 0,
                         !wf_variant_result_passes (variant->result) ? "error"
                         : variant == &tuning->original              ? "current"
                                                                     : NULL);
}

static void
show_measurements (const WfTunePage *self, const WfRow *row)
{
  const WfTuning *tuning = row->launch->tuning;
  g_autoptr (GPtrArray) launches = wf_tuning_dup_launches (tuning);
  g_autofree char *title
      = g_strdup_printf ("Table o_f %s", WF_PLURAL (tuning->variants->len, "Replayed Variant"));

  wf_chart_view_take_chart (self->warps, wf_occupancy_time_chart_new (row));
  wf_chart_view_take_chart (self->sizes, wf_size_time_chart_new (row));
  wf_chart_view_take_chart (self->shapes, wf_shape_chart_new (row));
  wf_chart_view_take_chart (self->registers, wf_register_time_chart_new (row));
  gtk_expander_set_label (self->expander, title);
  gtk_widget_set_visible (GTK_WIDGET (self->expander), tuning->variants->len > 0);
  for (guint i = 0; gtk_expander_get_expanded (self->expander) && i < launches->len; i++)
    add_variant (self->variants, tuning, launches->pdata[i]);
  wf_table_view_commit (self->variants);
}

static void
show_builds (const WfTunePage *self, const WfOfferedPatch *offer)
{
  const GArray *variants = offer != NULL ? offer->tuning->variants : NULL;
  const guint n_variants = variants != NULL ? variants->len : 0;
  g_autofree char *title = g_strdup_printf ("Table of %s", WF_PLURAL (n_variants, "_Build"));

  gtk_expander_set_label (self->builds_expander, title);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->builds)), n_variants > 0);
  for (guint i = 0; gtk_expander_get_expanded (self->builds_expander) && i < n_variants; i++)
    {
      const WfBuiltVariant *variant = &g_array_index (variants, WfBuiltVariant, i);
      g_autofree char *gain = g_strconcat (wf_word_fixed (variant->speedup, 2).text, "×", NULL);
      g_autofree char *result
          = g_strconcat (wf_variant_result_get_label (variant->result),
                         variant->detail != NULL ? ": " : NULL, variant->detail, NULL);

      wf_table_view_add_row (
          self->builds,
          (const char *const[]){ isnan (variant->speedup) ? NULL : gain, variant->change, result },
          0, wf_variant_result_passes (variant->result) ? NULL : "error");
    }
  wf_table_view_commit (self->builds);
}

/* A patch leads if it has edits. Otherwise the answer is what holds the kernel back. */
static void
show_answers (const WfTunePage *self, const WfOfferedPatch *offer, const WfKernel *kernel,
              const WfRow *tuned)
{
  const gboolean has_edits = offer != NULL && offer->tuning->patch->files->len > 0;

  gtk_box_reorder_child_after (self->answers, has_edits ? GTK_WIDGET (self->verdict) : self->patch,
                               has_edits ? self->patch : GTK_WIDGET (self->verdict));
  gtk_widget_set_visible (self->patch, offer != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->verdict), tuned != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->answers), offer != NULL || tuned != NULL);
  if (tuned != NULL)
    wf_verdict_view_show (self->verdict, kernel, tuned, !has_edits);
  show_builds (self, offer);
}

/* The actions that tune are disabled while a program runs. */
static const char *
get_empty_title (const WfTunePage *self, const WfSource *source)
{
  if (!gtk_widget_get_sensitive (self->tune_hottest))
    return "Waiting for the Results";
  return source != NULL ? "This Kernel Has Not Been Tuned" : "Find a Faster Launch";
}

static void
on_advise (WfTunePage *self)
{
  wf_advised_job_start (self->jobs, wf_pane_get_document (WF_PANE (self)));
}

/* The charts are of the GPU that was measured, whatever the window's target is. */
static void
wf_tune_page_update (WfPane *pane, WfDocument *document)
{
  WfTunePage *self = WF_TUNE_PAGE (pane);
  const WfEvaluation *evaluation = wf_document_get_evaluation (document);
  const WfItem *item = wf_document_get_current (document);
  const WfRow *tuned = wf_kernel_find_tuned (wf_item_get_kernel (item));
  const gboolean is_measured
      = tuned != NULL && wf_variant_was_timed (&tuned->launch->tuning->original);
  const WfOfferedPatch *offer = wf_document_get_patch (document);
  const WfSource *source = evaluation->input.source;
  g_autofree char *gain = offer == NULL || offer->tuning->n_builds == 0
                              ? wf_program_gain_dup_text (evaluation->gain)
                              : NULL;

  wf_label_show (self->gain, gain);
  show_comparison (self, wf_item_get_change (item));
  show_answers (self, offer, wf_item_get_kernel (item), tuned);
  gtk_widget_set_visible (self->measured, is_measured);
  gtk_widget_set_visible (GTK_WIDGET (self->empty),
                          tuned == NULL && offer == NULL
                              && !gtk_widget_get_visible (self->comparison));
  gtk_widget_set_visible (self->example, wf_document_get_program (document) == NULL
                                             && wf_document_get_project (document) == NULL);
  gtk_widget_set_visible (self->advise,
                          wf_document_get_project (document) == evaluation->input.launches
                              && !evaluation->input.is_growing);
  adw_status_page_set_title (self->empty, get_empty_title (self, source));
  if (is_measured)
    {
      WfRow row = wf_row_evaluate (tuned->launch, wf_document_get_catalog (document), WF_NO_TARGET,
                                   FALSE);

      row.family = tuned->family;
      show_measurements (self, &row);
    }
}

static void
wf_tune_page_class_init (WfTunePageClass *klass)
{
  static const char *const watched[] = { "current", "patch", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  WF_PANE_CLASS (klass)->update = wf_tune_page_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_CHART_GRID);
  g_type_ensure (WF_TYPE_CHART_VIEW);
  g_type_ensure (WF_TYPE_JOB_BAR);
  g_type_ensure (WF_TYPE_PATCH_VIEW);
  g_type_ensure (WF_TYPE_TABLE_VIEW);
  g_type_ensure (WF_TYPE_VERDICT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/tune/wf-tune-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, gain);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, comparison);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, comparison_title);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, comparison_text);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, measured);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, example);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, empty);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, verdict);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, warps);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, sizes);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, shapes);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, registers);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, expander);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, variants);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, advise);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, tune_hottest);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, patch);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, answers);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, jobs);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, builds_expander);
  gtk_widget_class_bind_template_child (widget_class, WfTunePage, builds);
  gtk_widget_class_bind_template_callback (widget_class, on_advise);
  gtk_widget_class_bind_template_callback (widget_class, wf_pane_update);
}

static void
wf_tune_page_init (WfTunePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (gtk_widget_get_parent (self->advise), wf_wrap_layout_new ());
  wf_table_view_add_column (self->variants, "Time", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->variants, "Block", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->variants, "Grid", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->variants, "Regs", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->variants, "Occupancy", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->variants, "Change", WF_COLUMN_WIDE_TEXT);
  wf_table_view_add_column (self->variants, "Result", WF_COLUMN_WIDE_TEXT);
  wf_table_view_add_column (self->builds, "Gain", WF_COLUMN_NUMBER);
  wf_table_view_add_column (self->builds, "Change", WF_COLUMN_WIDE_TEXT);
  wf_table_view_add_column (self->builds, "Result", WF_COLUMN_WIDE_TEXT);
}
