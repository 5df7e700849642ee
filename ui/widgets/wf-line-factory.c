#include "widgets/wf-line-factory.h"

#define N_LINES_IN_VIEW 8

#define WF_TYPE_LINE_BINDER (wf_line_binder_get_type ())
G_DECLARE_FINAL_TYPE (WfLineBinder, wf_line_binder, WF, LINE_BINDER, GObject)

/* A GtkListItemFactory cannot be subclassed, so its state is in this object, which is attached to
 * it. */
struct _WfLineBinder
{
  GObject parent_instance;
  WfListing *listing;
  const WfLineView *view;
  int detail;
  GPtrArray *bound; /* Of GtkListItem. */
};

G_DEFINE_FINAL_TYPE (WfLineBinder, wf_line_binder, G_TYPE_OBJECT)

static void
wf_line_binder_finalize (GObject *object)
{
  g_object_unref (WF_LINE_BINDER (object)->listing);
  g_ptr_array_unref (WF_LINE_BINDER (object)->bound);
  G_OBJECT_CLASS (wf_line_binder_parent_class)->finalize (object);
}

static void
wf_line_binder_class_init (WfLineBinderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_line_binder_finalize;
}

static void
wf_line_binder_init (WfLineBinder *self)
{
  self->bound = g_ptr_array_new ();
}

static void
fill (const WfLineBinder *self, GtkListItem *slot, gboolean only_if_current)
{
  const WfOutline *outline = wf_listing_get_outline (self->listing);
  const WfDocument *document = wf_listing_get_document (self->listing);
  const guint position = gtk_list_item_get_position (slot);
  const WfLine *line
      = position < outline->lines->len ? wf_outline_get_line (outline, position) : NULL;

  /* Another handler may run for a new evaluation before the listing has been updated, so lines of
   * an old evaluation are skipped. */
  if (line != NULL && outline->evaluation == wf_document_get_evaluation (document)
      && (!only_if_current
          || line->kernels[0] == wf_item_get_index (wf_document_get_current (document))))
    self->view->fill (gtk_list_item_get_child (slot), self->detail, document, outline, line);
}

static void
on_setup (WfLineBinder *self, GtkListItem *slot)
{
  gtk_list_item_set_child (slot, self->view->make (self->detail));
  g_object_set_data (G_OBJECT (gtk_list_item_get_child (slot)), "slot", slot);
}

static void
on_bind (WfLineBinder *self, GtkListItem *slot)
{
  g_ptr_array_add (self->bound, slot);
  fill (self, slot, FALSE);
}

static void
on_unbind (WfLineBinder *self, GtkListItem *slot)
{
  g_ptr_array_remove_fast (self->bound, slot);
}

static void
on_rearranged (WfLineBinder *self)
{
  for (guint i = 0; i < self->bound->len; i++)
    fill (self, self->bound->pdata[i], FALSE);
}

static void
on_edited (WfLineBinder *self)
{
  for (guint i = 0; i < self->bound->len; i++)
    fill (self, self->bound->pdata[i], TRUE);
}

static void
focus_row (GtkWidget *child, GtkWidget *list)
{
  while (gtk_widget_get_parent (child) != list)
    child = gtk_widget_get_parent (child);
  gtk_widget_grab_focus (child);
}

static void
on_reveal (WfLineBinder *self, guint position)
{
  GtkWidget *list = self->bound->len > 0 ? gtk_widget_get_ancestor (
                        gtk_list_item_get_child (self->bound->pdata[0]), GTK_TYPE_LIST_VIEW)
                                         : NULL;

  if (list == NULL)
    return;
  /* A list that has not been allocated yet would scroll the line to its top and hide those above.
   * So for one of the first few lines, it scrolls to the start instead. */
  gtk_widget_activate_action (
      list, "list.scroll-to-item", "u",
      gtk_widget_get_height (list) > 0 || position >= N_LINES_IN_VIEW ? position : 0);
  for (guint i = 0; gtk_widget_get_focus_child (list) != NULL && i < self->bound->len; i++)
    if (gtk_list_item_get_position (self->bound->pdata[i]) == position)
      focus_row (gtk_list_item_get_child (self->bound->pdata[i]), list);
}

#define CONNECT(source, signal, handler)                                                           \
  g_signal_connect_object (source, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED)

GtkListItemFactory *
wf_line_factory_new (WfListing *listing, const WfLineView *view, int detail, gboolean leads)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  WfLineBinder *self = g_object_new (WF_TYPE_LINE_BINDER, NULL);

  self->listing = g_object_ref (listing);
  self->view = view;
  self->detail = detail;
  g_object_set_data_full (G_OBJECT (factory), "binder", self, g_object_unref);
  CONNECT (factory, "setup", on_setup);
  CONNECT (factory, "bind", on_bind);
  CONNECT (factory, "unbind", on_unbind);
  CONNECT (listing, "rearranged", on_rearranged);
  CONNECT (listing, "edited", on_edited);
  if (leads)
    CONNECT (listing, "reveal", on_reveal);
  return factory;
}

guint
wf_line_factory_get_position (GtkWidget *widget)
{
  return gtk_list_item_get_position (g_object_get_data (G_OBJECT (widget), "slot"));
}
