#include "pages/source/wf-source-page.h"

#include "document/wf-kernel-source.h"
#include "jobs/wf-job-bar.h"
#include "kernel/names/wf-demangle.h"
#include "pages/source/wf-code-view.h"
#include "widgets/wf-widget.h"

struct _WfSourcePage
{
  WfPane parent_instance;
  GtkLabel *spills, *path, *problem;
  GtkDropDown *site_picker;
  GtkStringList *site_names;
  GtkWidget *heading;
  AdwStatusPage *empty;
  WfCodeView *code;
  WfJobBar *jobs;

  GArray *sites;
  /* The kernel and spill sites that are shown. A running program updates only their times, which
   * must not reload the file. */
  char *subject;
  guint n_readings; /* Numbers the file reads, so that all but the latest can be ignored. */
};

G_DEFINE_FINAL_TYPE (WfSourcePage, wf_source_page, WF_TYPE_PANE)

typedef struct
{
  WfJob job;
  WfSourcePage *page;
  guint number;
  WfSource *source;
  char *file, *name;
  int line; /* 0 until the kernel called `name` is found. */
  WfKernelSource contents;
} FileRead;

static gboolean
run_reading (WfJob *job, GError **error)
{
  FileRead *reading = (FileRead *)job;

  if (!wf_kernel_source_read (&reading->contents, reading->source, reading->file, error))
    return FALSE;
  if (reading->line == 0)
    reading->line = wf_kernel_source_find (&reading->contents, reading->name);
  return TRUE;
}

static void
finish_reading (WfJob *job, const GError *error)
{
  const FileRead *reading = (const FileRead *)job;
  const WfSourcePage *self = reading->page;

  if (reading->number != self->n_readings)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->code), error == NULL);
  wf_label_set (self->path, reading->contents.path);
  wf_label_show (self->problem, error != NULL ? error->message : NULL);
  if (error != NULL)
    return;
  wf_code_view_show (self->code, reading->contents.text, reading->file, self->sites);
  if (!wf_code_view_go_to (self->code, reading->line))
    wf_label_show (self->problem, "This file has no such line, so it has changed since the build.");
}

static void
clear_reading (WfJob *job)
{
  FileRead *reading = (FileRead *)job;

  wf_source_unref (reading->source);
  g_free (reading->file);
  g_free (reading->name);
  wf_kernel_source_clear (&reading->contents);
}

static void
read_file (WfSourcePage *self, const char *file, int line)
{
  static const WfJobKind kind = { run_reading, finish_reading, clear_reading };
  const WfDocument *document = wf_pane_get_document (WF_PANE (self));
  FileRead *reading = g_new (FileRead, 1);

  *reading = (FileRead){ .page = self,
                         ++self->n_readings,
                         wf_source_ref (wf_document_get_source (document)),
                         g_strdup (file),
                         wf_name_dup_parts (
                             wf_launch_get_title (wf_document_get_row (document)->launch), 0),
                         line };
  wf_job_bar_run (self->jobs, &kind, &reading->job, "Reading the source");
}

static void
read_site (WfSourcePage *self, guint index)
{
  read_file (self, g_array_index (self->sites, WfSpillSite, index).file,
             g_array_index (self->sites, WfSpillSite, index).line);
}

static void
on_site_chosen (WfSourcePage *self)
{
  const guint index = gtk_drop_down_get_selected (self->site_picker);

  if (!wf_pane_is_updating (WF_PANE (self)) && self->sites != NULL && index < self->sites->len)
    read_site (self, index);
}

static void
list_sites (WfSourcePage *self, const WfLaunch *launch)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_clear_pointer (&self->sites, g_array_unref);
  self->sites = wf_spill_sites_parse (launch->build.spill_sites);
  WF_FOREACH (const WfSpillSite, site, self->sites)
    {
      g_autofree char *name = g_filename_display_basename (site->file);
      g_autofree char *line = wf_text_dup_line (name, 32);

      g_ptr_array_add (names, g_strdup_printf ("%s:%d · %s", line, site->line,
                                               WF_PLURAL (site->instructions, "spill")));
    }
  wf_string_list_set (self->site_names, names);
  gtk_drop_down_set_selected (self->site_picker, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->site_picker), self->sites->len > 0);
}

static void
wf_source_page_update (WfPane *pane, WfDocument *document)
{
  WfSourcePage *self = WF_SOURCE_PAGE (pane);
  const WfSource *source = wf_document_get_source (document);
  const WfLaunch *launch = wf_item_get_real_row (wf_document_get_current (document))->launch;
  const char *compiled = source != NULL ? wf_source_find_compilable (source, launch) : NULL;
  const gboolean is_known
      = launch->build.spill_sites != NULL || compiled != NULL || launch->site.line > 0;
  const WfEvaluation *evaluation = wf_document_get_evaluation (document);
  g_autofree char *spills = wf_launch_spills (launch) ? wf_launch_dup_spills (launch) : NULL;
  g_autofree char *subject
      = g_strjoin (" ", wf_launch_get_title (launch), launch->build.spill_sites, NULL);

  if (evaluation->input.is_growing && g_strcmp0 (subject, self->subject) == 0)
    return;
  g_free (self->subject);
  self->subject = g_steal_pointer (&subject);
  self->n_readings++;
  list_sites (self, launch);
  wf_label_printf (self->spills, "%s%s", spills != NULL ? "Spills: " : "It does not spill.",
                   spills != NULL ? spills : "");
  gtk_widget_set_visible (self->heading, is_known);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->code), is_known);
  gtk_widget_set_visible (GTK_WIDGET (self->empty), !is_known);
  adw_status_page_set_description (self->empty,
                                   wf_launch_spills (launch)
                                       ? "This kernel spills. To see where, build it with "
                                         "<tt>-lineinfo</tt> and open the binary or run it."
                                       : "Only the lines that spill are recorded, and this kernel "
                                         "has none. Open its .cu file to see it here.");
  if (self->sites->len > 0)
    read_site (self, 0);
  else if (compiled != NULL)
    read_file (self, compiled, 0);
  else if (is_known)
    read_file (self, launch->site.file, launch->site.line);
}

static void
wf_source_page_finalize (GObject *object)
{
  g_clear_pointer (&WF_SOURCE_PAGE (object)->sites, g_array_unref);
  g_free (WF_SOURCE_PAGE (object)->subject);
  G_OBJECT_CLASS (wf_source_page_parent_class)->finalize (object);
}

static void
wf_source_page_class_init (WfSourcePageClass *klass)
{
  static const char *const watched[] = { "current", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_source_page_finalize;
  WF_PANE_CLASS (klass)->update = wf_source_page_update;
  WF_PANE_CLASS (klass)->watched = watched;
  g_type_ensure (WF_TYPE_CODE_VIEW);
  g_type_ensure (WF_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("pages/source/wf-source-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, spills);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, path);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, problem);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, site_picker);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, site_names);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, heading);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, empty);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, code);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, jobs);
  gtk_widget_class_bind_template_callback (widget_class, on_site_chosen);
}

static void
wf_source_page_init (WfSourcePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_widget_set_name (wf_widget_find_node (GTK_WIDGET (self->site_picker), "button"),
                      "Lines That Spill");
}
