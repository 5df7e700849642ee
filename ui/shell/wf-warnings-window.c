#include "shell/wf-warnings-window.h"

#include "document/wf-excerpt.h"
#include "jobs/wf-job-bar.h"
#include "widgets/wf-widget.h"

struct _WfWarningsWindow
{
  AdwWindow parent_instance;
  GtkStringList *texts;
  GtkSingleSelection *selection;
  GtkLabel *place;
  GtkTextBuffer *excerpt;
  WfJobBar *jobs;

  WfReport *report;
  WfSource *source;
};

G_DEFINE_FINAL_TYPE (WfWarningsWindow, wf_warnings_window, ADW_TYPE_WINDOW)

typedef struct
{
  WfJob job;
  WfWarningsWindow *window;
  WfSource *source;
  char *file, *text;
  int line, index;
} Lookup;

static gboolean
run_lookup (WfJob *job, GError **error)
{
  Lookup *lookup = (Lookup *)job;

  lookup->text = wf_excerpt_new (lookup->source, lookup->file, lookup->line, &lookup->index);
  return TRUE;
}

static void
finish_lookup (WfJob *job, const GError *error)
{
  const Lookup *lookup = (const Lookup *)job;
  const WfWarningsWindow *self = lookup->window;
  GtkTextIter start, end;

  gtk_text_buffer_set_text (self->excerpt, lookup->text != NULL ? lookup->text : "", -1);
  if (lookup->text == NULL)
    {
      wf_label_set (self->place, lookup->line > 0 ? "That line can no longer be read"
                                                  : "This warning is about no one line");
      return;
    }
  wf_label_printf (self->place, "Line %d of %s", lookup->line, lookup->file);
  gtk_text_buffer_get_iter_at_line (self->excerpt, &start, lookup->index);
  gtk_text_buffer_get_iter_at_line (self->excerpt, &end, lookup->index + 1);
  gtk_text_buffer_apply_tag_by_name (self->excerpt, "offending", &start, &end);
  gtk_text_buffer_place_cursor (self->excerpt, &start);
}

static void
clear_lookup (WfJob *job)
{
  const Lookup *lookup = (const Lookup *)job;

  wf_source_unref (lookup->source);
  g_free (lookup->file);
  g_free (lookup->text);
}

static void
on_selected (WfWarningsWindow *self)
{
  static const WfJobKind kind = { run_lookup, finish_lookup, clear_lookup };
  const guint position = gtk_single_selection_get_selected (self->selection);
  const WfWarning *warning;
  Lookup *lookup;

  if (position >= self->report->warnings->len)
    return;
  warning = &g_array_index (self->report->warnings, WfWarning, position);
  lookup = g_new0 (Lookup, 1);
  lookup->window = self;
  lookup->source = wf_source_ref (self->source);
  lookup->file = g_strdup (warning->location.file);
  lookup->line = warning->location.line;
  wf_job_bar_run (self->jobs, &kind, &lookup->job, "Finding the line");
}

static void
wf_warnings_window_finalize (GObject *object)
{
  const WfWarningsWindow *self = WF_WARNINGS_WINDOW (object);

  wf_report_unref (self->report);
  wf_source_unref (self->source);
  G_OBJECT_CLASS (wf_warnings_window_parent_class)->finalize (object);
}

static void
wf_warnings_window_class_init (WfWarningsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_warnings_window_finalize;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("shell/wf-warnings-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfWarningsWindow, texts);
  gtk_widget_class_bind_template_child (widget_class, WfWarningsWindow, selection);
  gtk_widget_class_bind_template_child (widget_class, WfWarningsWindow, place);
  gtk_widget_class_bind_template_child (widget_class, WfWarningsWindow, excerpt);
  gtk_widget_class_bind_template_child (widget_class, WfWarningsWindow, jobs);
}

static void
wf_warnings_window_init (WfWarningsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_buffer_create_tag (self->excerpt, "offending", "weight", PANGO_WEIGHT_BOLD,
                              "paragraph-background", "rgba(229, 165, 10, 0.3)", NULL);
}

GtkWindow *
wf_warnings_window_new (GtkWindow *parent, const WfDocument *document)
{
  WfWarningsWindow *self = g_object_new (WF_TYPE_WARNINGS_WINDOW, "transient-for", parent, NULL);

  self->report = wf_report_ref (wf_document_get_report (document));
  self->source = wf_source_ref (wf_document_get_source (document));
  WF_FOREACH (const WfWarning, warning, self->report->warnings)
    {
      g_autofree char *text = wf_warning_dup_text (warning);

      gtk_string_list_take (self->texts, g_utf8_make_valid (text, -1));
    }
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  on_selected (self);
  return GTK_WINDOW (self);
}
