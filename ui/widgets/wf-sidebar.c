#include "widgets/wf-sidebar.h"

#include "widgets/wf-kernel-row.h"
#include "widgets/wf-list-frame.h"
#include "widgets/wf-widget.h"

struct _WfSidebar
{
  WfPane parent_instance;
  GtkWidget *welcome;
  GtkBox *box;
  GMenuModel *sort_menu;

  WfListing *listing;
  WfListFrame *frame; /* NULL until there is something to list. */
  GSimpleAction *sort;
};

G_DEFINE_FINAL_TYPE (WfSidebar, wf_sidebar, WF_TYPE_PANE)

static void
on_sort_changed (WfSidebar *self)
{
  static const struct
  {
    const char *key;
    WfColumn order;
  } orders[] = { { "trouble", WF_BY_TROUBLE },
                 { "occupancy", WF_BY_OCCUPANCY },
                 { "registers", WF_BY_REGISTERS },
                 { "name", WF_BY_NAME },
                 { "input", WF_BY_INPUT } };
  g_autoptr (GVariant) key = g_action_get_state (G_ACTION (self->sort));

  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++)
    if (g_str_equal (orders[i].key, g_variant_get_string (key, NULL)))
      wf_listing_sort (self->listing, orders[i].order, FALSE);
}

static void
make_list (WfSidebar *self)
{
  WfListing *listing = wf_sidebar_get_listing (self);
  GtkWidget *list = gtk_list_view_new (GTK_SELECTION_MODEL (g_object_ref (listing)),
                                       wf_line_factory_new (listing, &wf_kernel_row_view, 0, TRUE));

  wf_widget_set_name (list, "Kernels");
  gtk_widget_add_css_class (list, "navigation-sidebar");
  self->frame = wf_list_frame_new (listing, list, self->sort_menu);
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
  WfSidebar *self = WF_SIDEBAR (object);

  g_object_unref (self->sort);
  g_clear_object (&self->listing);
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
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, sort_menu);
}

static void
wf_sidebar_init (WfSidebar *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->sort = g_simple_action_new_stateful ("sort", G_VARIANT_TYPE_STRING,
                                             g_variant_new_string ("trouble"));
  g_signal_connect_swapped (self->sort, "notify::state", G_CALLBACK (on_sort_changed), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->sort));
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
