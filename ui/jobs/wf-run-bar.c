#include "jobs/wf-run-bar.h"

#include "widgets/wf-widget.h"

struct _WfRunBar
{
  AdwBin parent_instance;
  GtkLabel *text;
  GtkWidget *strip, *spinner, *progress, *stop, *again, *edit, *dismiss;
  GtkToggleButton *shows_output;
  GtkTextView *output;

  WfRunner *runner;
  WfDocument *document;
  gboolean had_failed, follows_end;
};

G_DEFINE_FINAL_TYPE (WfRunBar, wf_run_bar, ADW_TYPE_BIN)

static void
append_gpu_time (GString *text, const WfEvaluation *evaluation, gboolean is_busy)
{
  if (evaluation->gain.time_ns == 0)
    return;
  g_string_append_printf (text, " Its kernels %s %s", is_busy ? "have taken" : "took",
                          wf_word_duration (evaluation->gain.time_ns).text);
  if (evaluation->former_time_ns > 0 && !is_busy)
    g_string_append_printf (text, ", against %s in the run before",
                            wf_word_duration (evaluation->former_time_ns).text);
  g_string_append_c (text, '.');
}

static void
update (WfRunBar *self)
{
  const WfRunnerState *state = wf_runner_get_state (self->runner);
  const WfEvaluation *evaluation = wf_document_get_evaluation (self->document);
  const WfSource *shown = evaluation->asked.source;
  const gboolean is_saved = state->source == NULL && shown != NULL && shown->program != NULL;
  g_autoptr (GString) text
      = g_string_new (is_saved ? "These figures are from an earlier run." : state->text);

  if (is_saved
      || (state->source == shown && state->task == WF_TASK_TRACE && !state->has_failed
          && state->is_busy == evaluation->asked.is_growing))
    append_gpu_time (text, evaluation, state->is_busy);
  wf_label_set (self->text, text->str);
  wf_widget_set_class (self->strip, "problem", state->has_failed);
  gtk_widget_set_visible (GTK_WIDGET (self), is_saved || state->source != NULL);
  gtk_widget_set_visible (self->spinner, state->is_busy);
  gtk_widget_set_visible (self->progress, state->is_busy && state->fraction >= 0);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress), MAX (state->fraction, 0));
  gtk_widget_set_visible (self->stop, state->is_busy);
  gtk_widget_set_visible (self->again, !state->is_busy);
  gtk_widget_set_visible (self->edit, state->has_failed);
  gtk_widget_set_visible (self->dismiss, !state->is_busy && !is_saved && state->source != shown);
  gtk_widget_set_visible (GTK_WIDGET (self->shows_output), !is_saved);

  /* A failure opens the program's output, which most likely explains it. A saved run has no output,
   * so that closes it. */
  if (is_saved || (state->has_failed && !self->had_failed))
    gtk_toggle_button_set_active (
        self->shows_output,
        !is_saved && gtk_text_buffer_get_char_count (wf_runner_get_output (self->runner)) > 0);
  self->had_failed = state->has_failed;
}

static void
on_dismiss (WfRunBar *self)
{
  wf_runner_forget (self->runner);
}

static void
on_scrolled (WfRunBar *self, GtkAdjustment *scroll)
{
  self->follows_end = gtk_adjustment_get_value (scroll) + gtk_adjustment_get_page_size (scroll)
                      >= gtk_adjustment_get_upper (scroll) - 1;
}

static void
on_grown (WfRunBar *self, GtkAdjustment *scroll)
{
  if (self->follows_end)
    gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
}

static void
wf_run_bar_finalize (GObject *object)
{
  g_object_unref (WF_RUN_BAR (object)->runner);
  g_object_unref (WF_RUN_BAR (object)->document);
  G_OBJECT_CLASS (wf_run_bar_parent_class)->finalize (object);
}

static void
wf_run_bar_class_init (WfRunBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_run_bar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("jobs/wf-run-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, text);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, strip);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, progress);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, stop);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, again);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, edit);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, dismiss);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, shows_output);
  gtk_widget_class_bind_template_child (widget_class, WfRunBar, output);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
  gtk_widget_class_bind_template_callback (widget_class, on_grown);
}

static void
wf_run_bar_init (WfRunBar *self)
{
  self->follows_end = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
}

WfRunBar *
wf_run_bar_new (WfRunner *runner, WfDocument *document)
{
  WfRunBar *self = g_object_new (WF_TYPE_RUN_BAR, NULL);

  self->runner = g_object_ref (runner);
  self->document = g_object_ref (document);
  gtk_text_view_set_buffer (self->output, wf_runner_get_output (runner));
  g_signal_connect_object (runner, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::report", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return self;
}

void
wf_run_bar_toggle_output (WfRunBar *self)
{
  gtk_widget_activate (GTK_WIDGET (self->shows_output));
}
