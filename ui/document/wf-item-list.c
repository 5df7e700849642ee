#include "document/wf-item-list.h"

struct _WfItemList
{
  GObject parent_instance;
  GPtrArray *items;
};

static GType
get_item_type (GListModel *model)
{
  return WF_TYPE_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return WF_ITEM_LIST (model)->items->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  const GPtrArray *items = WF_ITEM_LIST (model)->items;

  return position < items->len ? g_object_ref (items->pdata[position]) : NULL;
}

static void
init_list_model (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WfItemList, wf_item_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model))

static void
wf_item_list_finalize (GObject *object)
{
  g_ptr_array_unref (WF_ITEM_LIST (object)->items);
  G_OBJECT_CLASS (wf_item_list_parent_class)->finalize (object);
}

static void
wf_item_list_class_init (WfItemListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_item_list_finalize;
}

static void
wf_item_list_init (WfItemList *self)
{
  self->items = g_ptr_array_new_with_free_func (g_object_unref);
}

static gboolean
stands_for (const WfItem *item, const WfReport *report, guint index)
{
  return wf_fields_compare (WF_FIELD_BIT (WF_FIELD_NAME) | WF_FIELD_BIT (WF_FIELD_ARCH),
                            wf_item_get_real_row (item)->use,
                            wf_report_get_kernel (report, index)->rows[0]->use)
         == 0;
}

void
wf_item_list_update (WfItemList *self, WfReport *report, const GArray *changes)
{
  g_autoptr (GPtrArray) old = self->items;
  const guint length = report->kernels->len, common = MIN (old->len, length);
  guint head = 0, tail = 0;

  while (head < common && stands_for (old->pdata[head], report, head))
    head++;
  while (head + tail < common
         && stands_for (old->pdata[old->len - 1 - tail], report, length - 1 - tail))
    tail++;

  self->items = g_ptr_array_new_full (length, g_object_unref);
  for (guint i = 0; i < length; i++)
    {
      WfItem *kept = i < head             ? old->pdata[i]
                     : i >= length - tail ? old->pdata[old->len - (length - i)]
                                          : NULL;

      g_ptr_array_add (self->items,
                       kept != NULL ? g_object_ref (kept) : g_object_new (WF_TYPE_ITEM, NULL));
      wf_item_set_kernel (self->items->pdata[i], report, i, changes);
    }
  if (head + tail < MAX (old->len, length))
    g_list_model_items_changed (G_LIST_MODEL (self), head, old->len - head - tail,
                                length - head - tail);
}

const GPtrArray *
wf_item_list_get_items (const WfItemList *self)
{
  return self->items;
}
