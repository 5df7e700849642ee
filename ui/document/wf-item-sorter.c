#include "document/wf-item-sorter.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct
{
  const char *key;
  int (*compare) (WfItem *a, WfItem *b);
} Order;

static const WfRow *
get_foremost (const WfItem *item)
{
  return wf_item_get_kernel (item)->rows[0];
}

static int
by_trouble (WfItem *a, WfItem *b)
{
  return wf_kernel_compare_trouble (wf_item_get_kernel (a), wf_item_get_kernel (b));
}

static int
by_name (WfItem *a, WfItem *b)
{
  return g_ascii_strcasecmp (wf_item_get_short_name (a), wf_item_get_short_name (b));
}

static int
by_occupancy (WfItem *a, WfItem *b)
{
  return COMPARE (wf_row_get_percent (get_foremost (a)), wf_row_get_percent (get_foremost (b)));
}

static int
by_registers (WfItem *a, WfItem *b)
{
  return COMPARE (get_foremost (b)->use->build.registers, get_foremost (a)->use->build.registers);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;
  const int result = order->compare ((WfItem *)a, (WfItem *)b);

  return result != 0 ? result : COMPARE (wf_item_get_index (a), wf_item_get_index (b));
}

GtkSorter *
wf_item_sorter_new (const char *key)
{
  static const Order orders[] = {
    { "trouble", by_trouble },
    { "name", by_name },
    { "occupancy", by_occupancy },
    { "registers", by_registers },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++)
    if (g_str_equal (key, orders[i].key))
      return GTK_SORTER (gtk_custom_sorter_new (compare_items, (gpointer)&orders[i], NULL));
  return GTK_SORTER (gtk_custom_sorter_new (NULL, NULL, NULL));
}
