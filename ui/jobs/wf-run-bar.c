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
  const WfProgramJob *job = wf_program_job_get (self->runner);
  const WfChildJob *child = &job->child;
  const gboolean has_failed = !child->is_busy && child->error != NULL;
  const WfEvaluation *evaluation
      = wf_document_get_evaluation (wf_runner_get_document (self->runner));
  const WfSource *shown = evaluation->input.source;
  const gboolean is_saved = child->source == NULL && shown != NULL && shown->program != NULL;
  g_autofree char *status = child->source != NULL ? wf_program_job_dup_status (job) : NULL;
  g_autoptr (GString) text
      = g_string_new (is_saved ? "These figures are from an earlier run." : status);

  if (is_saved
      || (child->source == shown && job->task == WF_TASK_TRACE && !has_failed
          && child->is_busy == evaluation->input.is_growing))
    append_gpu_time (text, evaluation, child->is_busy);
  wf_label_set (self->text, text->str);
  wf_widget_set_class (self->strip, "problem", has_failed);
  gtk_widget_set_visible (GTK_WIDGET (self), is_saved || child->source != NULL);
  gtk_widget_set_visible (self->spinner, child->is_busy);
  gtk_widget_set_visible (self->progress, child->is_busy && child->fraction >= 0);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress), MAX (child->fraction, 0));
  gtk_widget_set_visible (self->stop, child->is_busy);
  gtk_widget_set_visible (self->again, !child->is_busy);
  gtk_widget_set_visible (self->edit, has_failed);
  gtk_widget_set_visible (self->dismiss, !child->is_busy && !is_saved && child->source != shown);
  gtk_widget_set_visible (GTK_WIDGET (self->shows_output), !is_saved);

  /* A failure opens the program's output, which most likely explains it. A saved run has no output,
   * so that closes it. */
  if (is_saved || (has_failed && !self->had_failed))
    gtk_toggle_button_set_active (
        self->shows_output,
        !is_saved && gtk_text_buffer_get_char_count (wf_runner_get_output (self->runner)) > 0);
  self->had_failed = has_failed;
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
wf_run_bar_new (WfRunner *runner)
{
  WfRunBar *self = g_object_new (WF_TYPE_RUN_BAR, NULL);

  self->runner = g_object_ref (runner);
  gtk_text_view_set_buffer (self->output, wf_runner_get_output (runner));
  g_signal_connect_object (runner, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (wf_runner_get_document (runner), "notify::report", G_CALLBACK (update),
                           self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

void
wf_run_bar_toggle_output (WfRunBar *self)
{
  gtk_widget_activate (GTK_WIDGET (self->shows_output));
}
