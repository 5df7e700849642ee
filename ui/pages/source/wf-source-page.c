#include "pages/source/wf-source-page.h"

#include "document/wf-kernel-source.h"
#include "kernel/names/wf-demangle.h"
#include "pages/source/wf-choices.h"
#include "pages/source/wf-code-job.h"
#include "pages/source/wf-code-view.h"
#include "pages/source/wf-constants-panel.h"
#include "widgets/wf-widget.h"

#define MAX_PLACES 9

struct _WfSourcePage
{
  WfPane parent_instance;
  GtkLabel *spills, *path, *problem;
  GtkDropDown *site_picker;
  GtkStringList *site_names;
  GtkWidget *heading, *edit;
  WfChoices *place_choices;
  WfConstantsPanel *constants;
  AdwStatusPage *empty;
  WfCodeView *code;
  WfJobBar *jobs;

  GArray *sites; /* Of WfSpillSite. */
  GArray
      *places; /* Of WfLocation: the definition and the launch sites. Their files are interned. */
  char *function; /* Whose places they are. */
  char *shown_path;
  /* The kernel and spill sites that are shown. A running program updates only their times, which
   * must not reload the file. */
  char *subject;
};

G_DEFINE_FINAL_TYPE (WfSourcePage, wf_source_page, WF_TYPE_PANE)

typedef struct
{
  WfJob job;
  WfSourcePage *page;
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
  WfSourcePage *self = reading->page;

  g_free (self->shown_path);
  self->shown_path = error == NULL ? g_canonicalize_filename (reading->contents.path, NULL) : NULL;
  gtk_widget_set_sensitive (self->edit, error == NULL);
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
on_place_chosen (WfSourcePage *self)
{
  const int index = wf_choices_get_chosen (self->place_choices);

  if (index >= 0)
    read_file (self, g_array_index (self->places, WfLocation, index).file,
               g_array_index (self->places, WfLocation, index).line);
}

static void
on_constant_chosen (WfSourcePage *self)
{
  const WfTunable *constant = wf_constants_panel_get_chosen (self->constants);

  if (constant == NULL || constant->file == NULL)
    return;
  wf_choices_set_chosen (self->place_choices, -1);
  read_file (self, constant->file, constant->line);
}

static void
on_edit (WfSourcePage *self)
{
  if (self->shown_path != NULL)
    gtk_widget_activate_action_variant (
        GTK_WIDGET (self), "win.open-in-editor",
        g_variant_new ("(^ayi)", self->shown_path, wf_code_view_get_line (self->code)));
}

static void
add_place (const WfSourcePage *self, GPtrArray *labels, const char *role, WfLocation place)
{
  g_autofree char *name = NULL;

  WF_FOREACH (const WfLocation, known, self->places)
    if (wf_location_equal (*known, place))
      return;
  if (place.line == 0 || labels->len == MAX_PLACES)
    return;
  name = g_filename_display_basename (place.file);
  place.file = g_intern_string (place.file);
  g_array_append_val (self->places, place);
  g_ptr_array_add (labels, g_strdup_printf ("%s %s:%d", role, name, place.line));
}

/* @code may be NULL. The site of the launch on show comes before the kernel's others. */
static void
list_places (WfSourcePage *self, const WfLaunch *launch, const WfKernelCode *code)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);

  g_array_set_size (self->places, 0);
  if (code != NULL)
    add_place (self, labels, "Defined at", code->definition);
  add_place (self, labels, "Launched at", code != NULL ? code->launch->site : launch->site);
  if (code != NULL)
    WF_FOREACH_LAUNCH (other, code->plan.launches)
      if (other->build.name == code->launch->build.name)
        add_place (self, labels, "Launched at", other->site);
  wf_choices_set_labels (self->place_choices, labels);
}

/* After a save, the same kernel stays at the place that was chosen. */
static void
show_kernel (WfSourcePage *self, const WfLaunch *launch, const WfKernelCode *code)
{
  const WfSource *source = wf_document_get_source (wf_pane_get_document (WF_PANE (self)));
  const char *compiled
      = source != NULL && code == NULL ? wf_source_find_compilable (source, launch) : NULL;
  g_autofree char *former = self->function;
  int place = wf_choices_get_chosen (self->place_choices);
  gboolean is_same, is_known;

  self->function = wf_launch_dup_function (launch);
  is_same = g_strcmp0 (former, self->function) == 0;
  list_places (self, launch, code);
  wf_constants_panel_show (self->constants, code != NULL ? code->constants : NULL, is_same);
  if (!is_same || place < 0 || place >= (int)self->places->len)
    place = self->places->len > 0 && compiled == NULL && (code != NULL || self->sites->len == 0)
                ? 0
                : -1;
  wf_choices_set_chosen (self->place_choices, place);

  is_known = place >= 0 || self->sites->len > 0 || compiled != NULL;
  gtk_widget_set_visible (self->heading, is_known);
  gtk_widget_set_visible (GTK_WIDGET (self->code), is_known);
  gtk_widget_set_visible (GTK_WIDGET (self->empty), !is_known);
  if (wf_constants_panel_get_chosen (self->constants) != NULL
      && wf_constants_panel_get_chosen (self->constants)->file != NULL)
    on_constant_chosen (self);
  else if (place >= 0)
    on_place_chosen (self);
  else if (self->sites->len > 0)
    read_site (self, 0);
  else if (compiled != NULL)
    read_file (self, compiled, 0);
}

typedef struct
{
  WfCodeJob reading;
  WfSourcePage *page;
} Lookup;

static void
finish_lookup (WfJob *job, const GError *error)
{
  const Lookup *lookup = (const Lookup *)job;

  /* A hidden page may have missed other kernels, and is updated when it is next shown. */
  if (lookup->reading.evaluation
          == wf_document_get_evaluation (wf_pane_get_document (WF_PANE (lookup->page)))
      || gtk_widget_get_mapped (GTK_WIDGET (lookup->page)))
    show_kernel (lookup->page, lookup->reading.launch,
                 error == NULL ? &lookup->reading.code : NULL);
}

static void
start_lookup (WfSourcePage *self, const WfDocument *document)
{
  static const WfJobKind kind = { wf_code_job_read, finish_lookup, wf_code_job_clear };
  Lookup *lookup = g_new0 (Lookup, 1);

  lookup->page = self;
  wf_code_job_init (&lookup->reading, document);
  wf_job_bar_run (self->jobs, &kind, &lookup->reading.job, "Finding the kernel in the source");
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
  const WfLaunch *launch = wf_document_get_real_row (document)->launch;
  const WfEvaluation *evaluation = wf_document_get_evaluation (document);
  g_autofree char *spills = wf_launch_spills (launch) ? wf_launch_dup_spills (launch) : NULL;
  g_autofree char *subject
      = g_strjoin (" ", wf_launch_get_title (launch), launch->build.spill_sites, NULL);

  if (evaluation->input.is_growing && g_strcmp0 (subject, self->subject) == 0)
    return;
  g_free (self->subject);
  self->subject = g_steal_pointer (&subject);
  wf_job_bar_cancel (self->jobs);
  list_sites (self, launch);
  wf_label_printf (self->spills, "%s%s", spills != NULL ? "Spills: " : "It does not spill.",
                   spills != NULL ? spills : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
  adw_status_page_set_description (
      self->empty, wf_launch_spills (launch)
                       ? "This kernel spills. To see where, build it with "
                         "<tt>-lineinfo</tt> and open the binary or run it."
                       : "Only the lines that spill are recorded, and this kernel "
                         "has none. Open its project or its .cu file to see it here.");
  if (wf_document_get_project (document) != NULL)
    start_lookup (self, document);
  else
    show_kernel (self, launch, NULL);
}

static void
wf_source_page_finalize (GObject *object)
{
  g_clear_pointer (&WF_SOURCE_PAGE (object)->sites, g_array_unref);
  g_array_unref (WF_SOURCE_PAGE (object)->places);
  g_free (WF_SOURCE_PAGE (object)->function);
  g_free (WF_SOURCE_PAGE (object)->shown_path);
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
  g_type_ensure (WF_TYPE_CHOICES);
  g_type_ensure (WF_TYPE_CODE_VIEW);
  g_type_ensure (WF_TYPE_CONSTANTS_PANEL);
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
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, edit);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, place_choices);
  gtk_widget_class_bind_template_child (widget_class, WfSourcePage, constants);
  gtk_widget_class_bind_template_callback (widget_class, on_site_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_place_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_constant_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_edit);
}

static void
wf_source_page_init (WfSourcePage *self)
{
  self->places = g_array_new (FALSE, FALSE, sizeof (WfLocation));
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_widget_set_name (wf_widget_find_node (GTK_WIDGET (self->site_picker), "button"),
                      "Lines That Spill");
}
