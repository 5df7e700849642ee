#include "widgets/wf-line-factory.h"

/* Each widget has one. The factory has another with only `view` and `column`, to copy. */
typedef struct
{
  const WfLineView *view;
  int column;
  GtkWidget *widget;
  WfLineItem *item; /* NULL while the widget is not bound. */
} Binding;

static Binding *
get_binding (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "binding");
}

static void
fill (const Binding *self)
{
  const WfOutline *outline = wf_listing_get_outline (self->item->listing);
  const WfDocument *document = wf_listing_get_document (self->item->listing);

  /* The document's handlers run in no fixed order, so the listing may be behind it. The item
   * changes again when it has caught up. */
  if (outline->evaluation == wf_document_get_evaluation (document))
    self->view->fill (self->widget, self->column, document, outline,
                      wf_outline_get_line (outline, self->item->position));
}

/* If the list has the focus, it moves to this row. GTK has a call for that only from 4.12 on. */
static void
follow_with_focus (const Binding *self)
{
  GtkWidget *list = gtk_widget_get_ancestor (self->widget, GTK_TYPE_LIST_VIEW);

  if (list == NULL || gtk_widget_get_focus_child (list) == NULL)
    return;
  for (GtkWidget *widget = self->widget; widget != list; widget = gtk_widget_get_parent (widget))
    if (g_str_equal (gtk_widget_get_css_name (widget), "row"))
      gtk_widget_grab_focus (widget);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *list_item, const Binding *pattern)
{
  Binding *self = g_memdup2 (pattern, sizeof *pattern);

  self->widget = self->view->make (self->column);
  g_object_set_data_full (G_OBJECT (self->widget), "binding", self, g_free);
  gtk_list_item_set_child (list_item, self->widget);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  Binding *self = get_binding (gtk_list_item_get_child (list_item));

  self->item = gtk_list_item_get_item (list_item);
  g_signal_connect_swapped (self->item, "changed", G_CALLBACK (fill), self);
  if (self->column == 0)
    g_signal_connect_swapped (self->item, "revealed", G_CALLBACK (follow_with_focus), self);
  fill (self);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  Binding *self = get_binding (gtk_list_item_get_child (list_item));

  g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->item), self);
}

GtkListItemFactory *
wf_line_factory_new (const WfLineView *view, int column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Binding *pattern = g_memdup2 (&(Binding){ view, column }, sizeof *pattern);

  g_object_set_data_full (G_OBJECT (factory), "binding", pattern, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), pattern);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
  return factory;
}

guint
wf_line_factory_get_position (GtkWidget *widget)
{
  return get_binding (widget)->item->position;
}
