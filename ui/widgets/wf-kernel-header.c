#include "widgets/wf-kernel-header.h"

#include "advice/wf-size-advice.h"
#include "widgets/wf-target-popover.h"
#include "widgets/wf-widget.h"

#define MAX_TOOLTIP_CHARS 1000
#define N_LISTED_LAUNCHES 20
#define MAX_NAME_CHARS 90
#define KEPT_NAME_CHARS 14 /* In a narrow window, the tags give way to this much. */

struct _WfKernelHeader
{
  WfPane parent_instance;
  GtkLabel *name, *summary, *basis, *change, *history;
  GtkDropDown *launches;
  GtkMenuButton *target;
  GtkWidget *copy, *estimate, *reset;
};

G_DEFINE_FINAL_TYPE (WfKernelHeader, wf_kernel_header, WF_TYPE_PANE)

static void
show_change (const WfKernelHeader *self, const WfItem *item)
{
  static const char *const leads[WF_CHANGE_NONE + 1] = {
    [WF_CHANGE_REGRESSED] = "Worse than the build before: ",
    [WF_CHANGE_IMPROVED] = "Better than the build before: ",
    [WF_CHANGE_CHANGED] = "Changed since the build before: ",
    [WF_CHANGE_ADDED] = "New in this build",
  };
  const WfKernelChange *change = wf_item_get_change (item);
  const WfChangeKind kind = change != NULL ? change->kind : WF_CHANGE_NONE;
  g_autofree char *text = NULL;

  if (kind != WF_CHANGE_NONE && change->time.is_known)
    text = g_strdup_printf ("Since the run before: %s, with %s",
                            wf_time_change_format (&change->time).text, change->text);
  else if (kind != WF_CHANGE_NONE)
    text = g_strconcat (leads[kind], change->text, NULL);

  wf_label_show (self->change, text);
  wf_widget_set_tooltip (GTK_WIDGET (self->change), text);
  wf_widget_set_class (GTK_WIDGET (self->change), "error", kind == WF_CHANGE_REGRESSED);
  wf_widget_set_class (GTK_WIDGET (self->change), "success", kind == WF_CHANGE_IMPROVED);
}

static void
show_basis (const WfKernelHeader *self, const WfRow *row)
{
  const gboolean is_assumed = row->launch->config.threads == WF_UNKNOWN && wf_row_launches (row);
  g_autofree char *text
      = is_assumed ? g_strdup_printf ("At %s: %s", WF_PLURAL (row->demand.threads, "thread"),
                                      wf_row_get_size_origin (row))
                   : NULL;

  wf_label_show (self->basis, text);
  wf_widget_set_class (GTK_WIDGET (self->basis), "warning",
                       is_assumed && row->recommendation.basis <= WF_SIZE_ASSUMED);
}

static void
append_site (GString *text, const WfLaunch *launch)
{
  g_autofree char *file
      = launch->site.file != NULL ? g_path_get_basename (launch->site.file) : NULL;
  const char *space = text->len > 0 ? " " : "";

  if (file == NULL)
    return;
  if (launch->site.line == 0)
    g_string_append_printf (text, "%sIts address is taken in %s, so its launch is not known.",
                            space, file);
  else if (launch->config.threads == WF_UNKNOWN)
    g_string_append_printf (text, "%sAt %s:%d, its block is decided at run time.", space, file,
                            launch->site.line);
  else
    g_string_append_printf (
        text, "%sAt %s:%d, its block is %s.", space, file, launch->site.line,
        launch->block_origin != NULL
            ? launch->block_origin
            : wf_shape_format_short (wf_launch_config_get_block (&launch->config)).text);
}

/* Shows how the kernel was launched. Its input files are named only if it came from several, or if
 * other inputs give it different figures. */
static void
show_history (const WfKernelHeader *self, const WfItem *item)
{
  const WfKernel *kernel = wf_item_get_kernel (item);
  const WfLaunch *launch = wf_item_get_real_row (item)->launch;
  g_autofree char *launches = wf_kernel_dup_launches (kernel);
  g_autofree char *sources = wf_launch_dup_sources_text (launch, TRUE);
  g_autofree char *paths = wf_launch_dup_sources_text (launch, FALSE);
  g_autoptr (GString) text = g_string_new (launches);

  append_site (text, launch);
  g_string_replace (text, "`", "", 0);
  if (launch->sources != NULL || kernel->is_disputed)
    g_string_append_printf (text, "%sFrom %s.", text->len > 0 ? " " : "", sources);
  wf_label_show (self->history, text->str);
  if (launch->sources != NULL || kernel->is_disputed)
    g_string_append_printf (text, "\n%s", paths);
  wf_widget_set_tooltip (GTK_WIDGET (self->history), wf_text_or_null (text->str));
}

/* Lists the kernel's first launches. A later one that is on show is added at the end. */
static void
show_launches (const WfKernelHeader *self, const WfItem *item)
{
  const WfKernel *kernel = wf_item_get_kernel (item);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < kernel->n_rows; i++)
    if (i < N_LISTED_LAUNCHES || i == item->launch)
      g_ptr_array_add (texts, wf_kernel_dup_launch (kernel, kernel->rows[i]));
  gtk_widget_set_visible (GTK_WIDGET (self->launches), kernel->n_rows > 1);
  wf_string_list_set (GTK_STRING_LIST (gtk_drop_down_get_model (self->launches)), texts);
  gtk_drop_down_set_selected (self->launches, MIN (item->launch, N_LISTED_LAUNCHES));
}

static void
on_launch_chosen (WfKernelHeader *self)
{
  WfDocument *document = wf_pane_get_document (WF_PANE (self));
  const guint launch = gtk_drop_down_get_selected (self->launches);

  if (!wf_pane_is_updating (WF_PANE (self)) && launch < N_LISTED_LAUNCHES)
    wf_document_show_row (document,
                          wf_item_get_kernel (wf_document_get_current (document))->rows[launch]);
}

static char *
dup_target_label (const WfDocument *document)
{
  const WfTarget target = wf_document_get_row (document)->target;
  const gboolean is_own
      = wf_document_get_target (document).arch == NULL && wf_document_get_source (document) != NULL;

  if (target.arch == NULL)
    return g_strdup ("Choose a GPU");
  if (target.gpu != NULL)
    return wf_text_dup_line (target.gpu, 32);
  return g_strdup_printf ("%s · %s", target.arch->name,
                          is_own ? "as compiled" : target.arch->family);
}

/* The list is long, so it is made when it is first wanted. */
static void
create_popover (GtkMenuButton *button, gpointer pane)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (button, wf_target_popover_new (wf_pane_get_document (pane)));
}

static void
wf_kernel_header_update (WfPane *pane, WfDocument *document)
{
  const WfKernelHeader *self = WF_KERNEL_HEADER (pane);
  WfItem *item = wf_document_get_current (document);
  const WfRow *row = wf_item_get_row (item);
  const gboolean is_loaded = wf_document_get_source (document) != NULL;
  g_autofree char *summary = wf_row_dup_summary (row);
  g_autofree char *title = wf_text_dup_line (wf_launch_get_title (row->launch), MAX_TOOLTIP_CHARS);
  g_autofree char *target = dup_target_label (document);
  g_autofree char *longer = wf_row_dup_longer_label (wf_item_get_real_row (item), MAX_NAME_CHARS);

  if (g_strcmp0 (target, gtk_menu_button_get_label (self->target)) != 0)
    gtk_menu_button_set_label (self->target, target);
  wf_label_set (self->name, longer != NULL ? longer
                            : is_loaded    ? wf_item_get_short_name (item)
                                           : "Calculator");
  gtk_label_set_width_chars (
      self->name,
      (int)MIN (g_utf8_strlen (gtk_label_get_text (self->name), -1) * 3 / 4, KEPT_NAME_CHARS));
  wf_widget_set_tooltip (GTK_WIDGET (self->name), is_loaded ? title : NULL);
  wf_label_set (self->summary, summary);
  wf_widget_set_class (GTK_WIDGET (self->summary), "error", wf_row_get_failure_label (row) != NULL);
  gtk_widget_set_visible (self->copy, row->launch->build.name != NULL);
  gtk_widget_set_visible (self->estimate, row->fit != WF_FIT_RUNS);
  gtk_widget_set_visible (self->reset, wf_item_get_changed_fields (item) != 0);
  show_basis (self, row);
  show_change (self, item);
  show_history (self, item);
  show_launches (self, item);
}

static void
wf_kernel_header_class_init (WfKernelHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  WF_PANE_CLASS (klass)->update = wf_kernel_header_update;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-kernel-header.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, name);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, summary);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, basis);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, change);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, history);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, launches);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, target);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, copy);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, estimate);
  gtk_widget_class_bind_template_child (widget_class, WfKernelHeader, reset);
  gtk_widget_class_bind_template_callback (widget_class, on_launch_chosen);
}

static void
wf_kernel_header_init (WfKernelHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->target, create_popover, self, NULL);
}
