#include "widgets/wf-sidebar.h"

#include "widgets/wf-kernel-row.h"
#include "widgets/wf-list-frame.h"
#include "widgets/wf-widget.h"

struct _WfSidebar
{
  WfPane parent_instance;
  GtkWidget *welcome;
  GtkBox *box;

  WfListing *listing;
  WfListFrame *frame; /* NULL until there is something to list. */
};

G_DEFINE_FINAL_TYPE (WfSidebar, wf_sidebar, WF_TYPE_PANE)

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
  WfListing *listing = wf_sidebar_get_listing (self);
  GtkWidget *list = gtk_list_view_new (GTK_SELECTION_MODEL (g_object_ref (listing)),
                                       wf_line_factory_new (&wf_kernel_row_view, 0));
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
