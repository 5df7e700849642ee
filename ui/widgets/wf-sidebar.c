#include "widgets/wf-sidebar.h"

#include "document/wf-item-filter.h"
#include "document/wf-item-sorter.h"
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
  GtkSortListModel *sorted;
  WfItemFilter *filter;

  GSimpleAction *sort;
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

static guint
count_shown (const WfSidebar *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->selection));
}

/* The document keeps it alive. */
static WfItem *
get_shown (const WfSidebar *self, guint position)
{
  g_autoptr (WfItem) item = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  return item;
}

/* FALSE if the search hides the current kernel. */
static gboolean
find_current (WfSidebar *self, guint *out_position)
{
  WfItem *current = wf_document_get_current (get_document (self));

  if (!gtk_filter_match (GTK_FILTER (self->filter), current))
    return FALSE;
  for (*out_position = 0; *out_position < count_shown (self); ++*out_position)
    if (get_shown (self, *out_position) == current)
      return TRUE;
  return FALSE;
}

static void
select_current (WfSidebar *self)
{
  guint position;

  if (find_current (self, &position)
      && !gtk_selection_model_is_selected (self->selection, position))
    select_position (self, position);
}

/* Before anything is loaded there is only the calculator, and no list to act on. */
static gboolean
has_list (WfSidebar *self)
{
  return gtk_sort_list_model_get_model (self->sorted) != NULL
         && wf_document_get_source (get_document (self)) != NULL;
}

static void
on_search (WfSidebar *self)
{
  const char *title;
  guint n_all;

  if (!has_list (self))
    return;
  wf_item_filter_search (self->filter, wf_document_get_report (get_document (self)),
                         gtk_editable_get_text (self->search));
  select_current (self);

  title = wf_document_get_source (get_document (self))->title;
  n_all = g_list_model_get_n_items (G_LIST_MODEL (self->sorted));
  gtk_widget_set_visible (self->no_match, count_shown (self) == 0);
  if (count_shown (self) < n_all)
    wf_label_printf (self->count, "%s of %s · %s", WF_COUNT (count_shown (self)),
                     WF_PLURAL (n_all, "kernel"), title);
  else
    wf_label_printf (self->count, "%s · %s", WF_PLURAL (n_all, "kernel"), title);
}

static void
on_sort_changed (WfSidebar *self)
{
  g_autoptr (GVariant) key = g_action_get_state (G_ACTION (self->sort));
  g_autoptr (GtkSorter) sorter = wf_item_sorter_new (g_variant_get_string (key, NULL));

  gtk_sort_list_model_set_sorter (self->sorted, sorter);
  on_search (self);
}

/* Items that were kept have new figures, so all are sorted and searched again. */
static void
on_report (WfSidebar *self)
{
  const WfDocument *document = get_document (self);
  const guint n_warnings = wf_document_get_report (document)->warnings->len;

  gtk_widget_set_visible (self->welcome, !has_list (self));
  gtk_widget_set_visible (self->browser, has_list (self));
  gtk_widget_set_visible (self->warnings, n_warnings > 0);
  gtk_button_set_label (GTK_BUTTON (self->warnings), WF_PLURAL (n_warnings, "Warning"));
  on_sort_changed (self);
}

/* Unlike other panes it keeps up while hidden, because keys and exports still use its list. */
static void
wf_sidebar_update (WfPane *pane, WfDocument *document)
{
  WfSidebar *self = WF_SIDEBAR (pane);

  if (gtk_sort_list_model_get_model (self->sorted) != NULL)
    return;
  gtk_sort_list_model_set_model (self->sorted, wf_document_get_kernels (document));
  g_signal_connect_object (document, "notify::report", G_CALLBACK (on_report), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify::current", G_CALLBACK (select_current), self,
                           G_CONNECT_SWAPPED);
  on_report (self);
}

static void
on_selection_changed (WfSidebar *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  guint position;

  if (!has_list (self) || gtk_bitset_is_empty (selected))
    return;
  if (!find_current (self, &position) || !gtk_bitset_contains (selected, position))
    wf_document_set_current (get_document (self),
                             get_shown (self, gtk_bitset_get_minimum (selected)));
}

static void
on_search_entered (WfSidebar *self)
{
  if (count_shown (self) > 0)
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

  g_object_unref (self->sort);
  G_OBJECT_CLASS (wf_sidebar_parent_class)->finalize (object);
}

static void
wf_sidebar_class_init (WfSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_sidebar_finalize;
  WF_PANE_CLASS (klass)->update = wf_sidebar_update;
  g_type_ensure (WF_TYPE_ITEM_FILTER);
  gtk_widget_class_set_template_from_resource (widget_class, WF_RESOURCE ("widgets/wf-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, welcome);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, browser);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, search);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, no_match);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, warnings);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, count);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, selection);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, sorted);
  gtk_widget_class_bind_template_child (widget_class, WfSidebar, filter);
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
  if (has_list (self))
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->search));
      gtk_editable_select_region (self->search, 0, -1);
    }
}

void
wf_sidebar_step (WfSidebar *self, int offset)
{
  guint position;

  if (!has_list (self) || count_shown (self) == 0)
    return;
  if (find_current (self, &position))
    select_position (self, CLAMP ((int)position + offset, 0, (int)count_shown (self) - 1));
  else
    select_position (self, 0);
}

GPtrArray *
wf_sidebar_dup_selection (WfSidebar *self)
{
  GPtrArray *items = g_ptr_array_new ();

  for (guint i = 0; has_list (self) && i < count_shown (self); i++)
    if (gtk_selection_model_is_selected (self->selection, i))
      g_ptr_array_add (items, get_shown (self, i));
  if (items->len == 0)
    g_ptr_array_add (items, wf_document_get_current (get_document (self)));
  return items;
}
