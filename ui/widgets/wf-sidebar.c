#include "widgets/wf-sidebar.h"

#include "advice/wf-advice.h"
#include "widgets/wf-change-marks.h"
#include "widgets/wf-line-factory.h"
#include "widgets/wf-list-frame.h"
#include "widgets/wf-widget.h"

#define MAX_NAME_LINES 3
#define MAX_NAME_CHARS 200

struct _WfSidebar
{
  WfPane parent_instance;
  GtkWidget *welcome;
  GtkBox *box;

  WfListing *listing;
  WfListFrame *frame; /* NULL until there is something to list. */
};

G_DEFINE_FINAL_TYPE (WfSidebar, wf_sidebar, WF_TYPE_PANE)

/* The children of a row, in their order. */
enum
{
  NAME,
  PERCENT,
  DETAILS,
  MARK,
  N_PARTS,
};

static GtkWidget *
make_row (int unused)
{
  static const struct
  {
    int n_chars, max_lines, column, line, span;
    const char *css_class;
  } shapes[N_PARTS] = {
    { 8, MAX_NAME_LINES, 0, 0, 2, "name" },
    { 7, 1, 1, 1, 1, "percent" },
    { 8, 1, 0, 1, 1, "caption" },
    { 8, 1, 0, 2, 2, "caption" },
  };
  GtkWidget *row = gtk_grid_new ();

  for (int i = 0; i < N_PARTS; i++)
    {
      GtkWidget *part = g_object_new (WF_TYPE_LIST_TEXT, "hexpand", i != PERCENT, NULL);

      wf_list_text_set_shape (WF_LIST_TEXT (part), shapes[i].n_chars, shapes[i].max_lines,
                              i == PERCENT);
      gtk_widget_add_css_class (part, shapes[i].css_class);
      gtk_grid_attach (GTK_GRID (row), part, shapes[i].column, shapes[i].line, shapes[i].span, 1);
    }
  return row;
}

static void
append_detail (GString *text, const char *detail)
{
  if (detail != NULL && *detail != '\0')
    g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", detail);
}

static void
show_details (WfListText *part, const WfKernel *kernel, const WfRow *row)
{
  g_autofree char *sources
      = kernel->is_disputed ? wf_launch_dup_sources_text (row->launch, TRUE) : NULL;
  const guint problems = wf_row_get_problems (row);
  g_autofree char *findings = wf_problems_join_labels (problems, " · ");
  g_autofree char *limiters
      = wf_row_get_failure_label (row) == NULL ? wf_row_dup_limiters (row) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (kernel->timing.time_ns != WF_UNKNOWN)
    append_detail (text, wf_word_duration (kernel->timing.time_ns).text);
  append_detail (text, sources);
  append_detail (text, findings);
  append_detail (text, limiters);
  append_detail (text, row->launch->build.arch != NULL ? row->launch->build.arch
                                                       : row->launch->config.gpu);
  g_string_prepend (text, problems != 0 ? "⚠ " : "");
  wf_list_text_set (
      part, &(WfListTextContents){ { text->str }, problems != 0 ? WF_TONE_WARNING : WF_TONE_DIM });
}

static void
show_mark (WfListText *part, const WfKernel *kernel, const WfKernelChange *change,
           const WfItem *item)
{
  const WfTuning *tuning = wf_kernel_get_tuning (kernel);
  const gboolean has_change = change != NULL && change->kind != WF_CHANGE_NONE;
  g_autoptr (GString) text
      = g_string_new (has_change ? wf_kernel_change_format (change).text : NULL);
  g_autofree char *gain = NULL;

  if (tuning != NULL)
    gain = g_strconcat (wf_tuning_format_gain (tuning).text,
                        tuning->outcome == WF_TUNING_FASTER ? " if tuned" : "", NULL);
  append_detail (text, gain);
  if (item != NULL && wf_item_has_what_if (item))
    append_detail (text, "what-if");
  wf_list_text_set (part, &(WfListTextContents){ { text->str },
                                                 has_change ? wf_kernel_change_get_tone (change)
                                                 : tuning != NULL ? wf_tuning_get_tone (tuning)
                                                                  : WF_TONE_ACCENT });
  gtk_widget_set_visible (GTK_WIDGET (part), text->len > 0);
}

static void
fill_row (GtkWidget *widget, int unused, const WfDocument *document, const WfOutline *outline,
          const WfLine *line)
{
  const WfKernelSummary *summary = &outline->evaluation->summaries[line->kernels[0]];
  const WfKernel *kernel = wf_report_get_kernel (outline->evaluation->report, line->kernels[0]);
  const WfItem *item = wf_document_find_item (document, line->kernels[0]);
  const WfRow *row = item != NULL ? wf_item_get_row (item) : kernel->rows[0];
  const char *failure = wf_row_get_failure_label (row);
  g_autofree char *percent
      = g_strconcat (row->evaluated && row->fit != WF_FIT_RUNS ? "≈ " : "",
                     row->evaluated ? WF_PERCENT (wf_row_get_percent (row)) : "–", NULL);
  g_autofree char *longer = wf_row_dup_longer_label (kernel->rows[0], MAX_NAME_CHARS);
  WfListText *parts[N_PARTS];

  for (int i = 0; i < N_PARTS; i++)
    parts[i] = WF_LIST_TEXT (i == 0 ? gtk_widget_get_first_child (widget)
                                    : gtk_widget_get_next_sibling (GTK_WIDGET (parts[i - 1])));
  wf_list_text_set (parts[NAME],
                    &(WfListTextContents){ summary->label, .tip = wf_launch_get_title (row->launch),
                                           .longer = longer });
  wf_list_text_set (parts[PERCENT], failure != NULL
                                        ? &(WfListTextContents){ { failure }, WF_TONE_ERROR }
                                        : &(WfListTextContents){ { percent }, WF_TONE_STRONG });
  show_details (parts[DETAILS], kernel, row);
  show_mark (parts[MARK], kernel, summary->change, item);
}

static void
on_sort (GSimpleAction *action, GVariant *order, gpointer sidebar)
{
  g_simple_action_set_state (action, order);
  wf_listing_sort (wf_sidebar_get_listing (sidebar), g_variant_get_int32 (order), FALSE);
}

static void
make_list (WfSidebar *self)
{
  static const struct
  {
    const char *label;
    WfColumn order;
  } orders[] = {
    { "_Most Trouble First", WF_BY_TROUBLE },     { "Lowest _Occupancy First", WF_BY_OCCUPANCY },
    { "Most _Registers First", WF_BY_REGISTERS }, { "By _Name", WF_BY_NAME },
    { "In _Input Order", WF_BY_INPUT },
  };
  static const WfLineView view = { make_row, fill_row };
  WfListing *listing = wf_sidebar_get_listing (self);
  GtkWidget *list = gtk_list_view_new (GTK_SELECTION_MODEL (g_object_ref (listing)),
                                       wf_line_factory_new (&view, 0));
  g_autoptr (GMenu) menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++)
    wf_menu_append (menu, orders[i].label, "sidebar.sort", g_variant_new_int32 (orders[i].order));
  wf_widget_set_name (list, "Kernels");
  gtk_widget_add_css_class (list, "navigation-sidebar");
  self->frame = wf_list_frame_new (listing, list, G_MENU_MODEL (menu));
  gtk_box_append (self->box, GTK_WIDGET (self->frame));
}

static void
wf_sidebar_update (WfPane *pane, WfDocument *document)
{
  WfSidebar *self = WF_SIDEBAR (pane);
  const gboolean has_list = wf_document_get_source (document) != NULL;

  if (has_list && self->frame == NULL)
    make_list (self);
  gtk_widget_set_visible (self->welcome, !has_list);
  if (self->frame != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->frame), has_list);
}

static void
wf_sidebar_finalize (GObject *object)
{
  g_clear_object (&WF_SIDEBAR (object)->listing);
  G_OBJECT_CLASS (wf_sidebar_parent_class)->finalize (object);
}

static void
wf_sidebar_class_init (WfSidebarClass *klass)
{
  static const char *const watched[] = { "source", NULL };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_sidebar_finalize;
  WF_PANE_CLASS (klass)->update = wf_sidebar_update;
  WF_PANE_CLASS (klass)->watched = watched;
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("widgets/wf-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, welcome);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, box);
}

static void
wf_sidebar_init (WfSidebar *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) sort = g_simple_action_new_stateful (
      "sort", G_VARIANT_TYPE_INT32, g_variant_new_int32 (WF_BY_TROUBLE));

  g_signal_connect (sort, "change-state", G_CALLBACK (on_sort), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (sort));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "sidebar", G_ACTION_GROUP (actions));
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
wf_sidebar_focus_search (WfSidebar *self)
{
  if (self->frame != NULL && gtk_widget_get_visible (GTK_WIDGET (self->frame)))
    wf_list_frame_focus_search (self->frame);
}

WfListing *
wf_sidebar_get_listing (WfSidebar *self)
{
  if (self->listing == NULL)
    self->listing = wf_listing_new (wf_pane_get_document (WF_PANE (self)), FALSE);
  return self->listing;
}
