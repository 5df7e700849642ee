#include "widgets/wf-sidebar.h"

#include "document/wf-order.h"
#include "widgets/wf-kernel-row.h"
#include "widgets/wf-widget.h"

struct _WfSidebar
{
  WfPane parent_instance;
  GtkWidget *welcome, *browser;
  GtkEditable *search;
  GtkWidget *list, *no_match, *warnings;
  GtkLabel *count;
  GtkSelectionModel *selection;
  GtkMenuButton *sort_button;
  GMenuModel *sort_menu;
  GListStore *store;

  GPtrArray *items; /* The document's, as last seen. */
  GPtrArray *sorted, *shown;
  GSimpleAction *sort;
  gboolean refilling;
};

G_DEFINE_FINAL_TYPE (WfSidebar, wf_sidebar, WF_TYPE_PANE)

static WfDocument *
get_document (WfSidebar *self)
{
  return wf_pane_get_document (WF_PANE (self));
}

static void
select_position (const WfSidebar *self, guint position)
{
  gtk_selection_model_select_item (self->selection, position, TRUE);
  gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", position);
}

static void
select_current (WfSidebar *self)
{
  guint position;

  if (g_ptr_array_find (self->shown, wf_document_get_current (get_document (self)), &position)
      && !gtk_selection_model_is_selected (self->selection, position))
    select_position (self, position);
}

static void
show_count (WfSidebar *self)
{
  const char *title = wf_document_get_source (get_document (self))->title;
  const WfWord all = wf_word_plural (self->items->len, "kernel");

  if (self->shown->len < self->items->len)
    wf_label_printf (self->count, "%s of %s · %s", WF_COUNT (self->shown->len), all.text, title);
  else
    wf_label_printf (self->count, "%s · %s", all.text, title);
}

static void
refill (WfSidebar *self)
{
  const guint n_shown = g_list_model_get_n_items (G_LIST_MODEL (self->store));

  g_ptr_array_unref (self->shown);
  self->shown = wf_items_search (self->sorted, gtk_editable_get_text (self->search));
  self->refilling = TRUE;
  g_list_store_splice (self->store, 0, n_shown, self->shown->pdata, self->shown->len);
  select_current (self);
  self->refilling = FALSE;
  gtk_widget_set_visible (self->no_match, self->shown->len == 0);
  show_count (self);
}

static void
resort (WfSidebar *self)
{
  g_autoptr (GVariant) key = g_action_get_state (G_ACTION (self->sort));

  wf_items_sort (self->sorted, g_variant_get_string (key, NULL));
  refill (self);
}

static void
wf_sidebar_update (WfPane *pane, WfDocument *document)
{
  WfSidebar *self = WF_SIDEBAR (pane);
  const gboolean is_loaded = wf_document_get_source (document) != NULL;
  const guint n_warnings = wf_document_get_report (document)->warnings->len;
  GPtrArray *items = wf_document_get_items (document);

  gtk_widget_set_visible (self->welcome, !is_loaded);
  gtk_widget_set_visible (self->browser, is_loaded);
  if (items == self->items)
    {
      if (is_loaded)
        select_current (self);
      return;
    }
  g_ptr_array_set_size (self->sorted, 0);
  g_ptr_array_extend (self->sorted, items, NULL, NULL);
  g_clear_pointer (&self->items, g_ptr_array_unref);
  self->items = g_ptr_array_ref (items);
  if (!is_loaded)
    return;

  resort (self);
  gtk_widget_set_visible (self->warnings, n_warnings > 0);
  gtk_button_set_label (GTK_BUTTON (self->warnings), WF_PLURAL (n_warnings, "Warning"));
}

/* A hidden list is not updated, so its rows may be of an earlier load. */
static gboolean
is_in_step (WfSidebar *self)
{
  return self->items != NULL && self->items == wf_document_get_items (get_document (self))
         && wf_document_get_source (get_document (self)) != NULL;
}

static void
on_selection_changed (WfSidebar *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  guint position;

  if (self->refilling || !is_in_step (self) || gtk_bitset_is_empty (selected))
    return;
  if (!g_ptr_array_find (self->shown, wf_document_get_current (get_document (self)), &position)
      || !gtk_bitset_contains (selected, position))
    wf_document_set_current (get_document (self),
                             self->shown->pdata[gtk_bitset_get_minimum (selected)]);
}

static void
on_search (WfSidebar *self)
{
  if (is_in_step (self))
    refill (self);
}

static void
on_search_entered (WfSidebar *self)
{
  if (self->shown->len > 0)
    {
      select_position (self, 0);
      gtk_widget_child_focus (self->list, GTK_DIR_TAB_FORWARD);
    }
}

static void
on_search_stopped (WfSidebar *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_child_focus (self->list, GTK_DIR_TAB_FORWARD);
}

static void
on_sort_changed (WfSidebar *self)
{
  if (is_in_step (self))
    resort (self);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *slot)
{
  gtk_list_item_set_child (slot, g_object_new (WF_TYPE_KERNEL_ROW, NULL));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *slot)
{
  wf_kernel_row_set_item (WF_KERNEL_ROW (gtk_list_item_get_child (slot)),
                          gtk_list_item_get_item (slot));
}

static void
wf_sidebar_finalize (GObject *object)
{
  WfSidebar *self = WF_SIDEBAR (object);

  g_clear_pointer (&self->items, g_ptr_array_unref);
  g_ptr_array_unref (self->sorted);
  g_ptr_array_unref (self->shown);
  g_object_unref (self->sort);
  G_OBJECT_CLASS (wf_sidebar_parent_class)->finalize (object);
}

static void
wf_sidebar_class_init (WfSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_sidebar_finalize;
  WF_PANE_CLASS (klass)->update = wf_sidebar_update;
  g_type_ensure (WF_TYPE_ITEM);
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("widgets/wf-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, welcome);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, browser);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, search);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, no_match);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, warnings);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, count);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, selection);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, store);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, sort_button);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, sort_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search);
  gtk_widget_class_bind_template_callback (widget_class, on_search_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
}

static void
wf_sidebar_init (WfSidebar *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->sorted = g_ptr_array_new ();
  self->shown = g_ptr_array_new ();
  self->sort = g_simple_action_new_stateful ("sort", G_VARIANT_TYPE_STRING,
                                             g_variant_new_string ("trouble"));
  g_signal_connect_swapped (self->sort, "notify::state", G_CALLBACK (on_sort_changed), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->sort));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "sidebar", G_ACTION_GROUP (actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  wf_menu_button_set_menu (self->sort_button, self->sort_menu);
}

void
wf_sidebar_focus_search (WfSidebar *self)
{
  if (is_in_step (self))
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->search));
      gtk_editable_select_region (self->search, 0, -1);
    }
}

void
wf_sidebar_step (WfSidebar *self, int offset)
{
  guint position;

  if (!is_in_step (self) || self->shown->len == 0)
    return;
  if (g_ptr_array_find (self->shown, wf_document_get_current (get_document (self)), &position))
    select_position (self, CLAMP ((int)position + offset, 0, (int)self->shown->len - 1));
  else
    select_position (self, 0);
}

GPtrArray *
wf_sidebar_dup_selection (WfSidebar *self)
{
  GPtrArray *items = g_ptr_array_new ();

  for (guint i = 0; is_in_step (self) && i < self->shown->len; i++)
    if (gtk_selection_model_is_selected (self->selection, i))
      g_ptr_array_add (items, self->shown->pdata[i]);
  if (items->len == 0)
    g_ptr_array_add (items, wf_document_get_current (get_document (self)));
  wf_items_sort (items, "input");
  return items;
}
