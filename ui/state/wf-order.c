#include "state/wf-order.h"

#include "advice/wf-advice.h"

#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef int (*Compare) (WfItem *a, WfItem *b);

static int
by_trouble (WfItem *a, WfItem *b)
{
  return wf_row_compare_trouble (wf_item_get_real_row (a), wf_item_get_real_row (b));
}

static int
by_name (WfItem *a, WfItem *b)
{
  return g_ascii_strcasecmp (wf_item_get_short_name (a), wf_item_get_short_name (b));
}

static int
by_occupancy (WfItem *a, WfItem *b)
{
  return COMPARE (wf_row_get_percent (wf_item_get_real_row (a)),
                  wf_row_get_percent (wf_item_get_real_row (b)));
}

static int
by_registers (WfItem *a, WfItem *b)
{
  return COMPARE (wf_item_get_real_row (b)->kernel->registers,
                  wf_item_get_real_row (a)->kernel->registers);
}

static int
compare_items (gconstpointer first, gconstpointer second, gpointer data)
{
  WfItem *a = *(WfItem *const *)first, *b = *(WfItem *const *)second;
  const Compare compare = *(const Compare *)data;
  const int order = compare != NULL ? compare (a, b) : 0;

  return order != 0 ? order : COMPARE (wf_item_get_index (a), wf_item_get_index (b));
}

void
wf_items_sort (GPtrArray *items, const char *key)
{
  static const struct
  {
    const char *key;
    Compare compare;
  } orders[] = {
    { "trouble", by_trouble },
    { "name", by_name },
    { "occupancy", by_occupancy },
    { "registers", by_registers },
  };
  Compare compare = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (orders); i++)
    if (g_str_equal (key, orders[i].key))
      compare = orders[i].compare;
  g_ptr_array_sort_with_data (items, compare_items, &compare);
}

static gboolean
has_word (const char *text, const char *word)
{
  return text != NULL && strcasestr (text, word) != NULL;
}

static gboolean
matches (const WfKernel *kernel, const char *const *words)
{
  for (gsize i = 0; words[i] != NULL; i++)
    if (!has_word (kernel->arch, words[i]) && !has_word (wf_kernel_get_title (kernel), words[i])
        && !(g_str_has_prefix (words[i], "_Z") && has_word (kernel->name, words[i])))
      return FALSE;
  return TRUE;
}

GPtrArray *
wf_items_search (const GPtrArray *items, const char *query)
{
  g_auto (GStrv) words = g_strsplit (query, " ", -1);
  GPtrArray *found = g_ptr_array_new ();

  for (guint i = 0; i < items->len; i++)
    if (matches (wf_item_get_real_row (items->pdata[i])->kernel, (const char *const *)words))
      g_ptr_array_add (found, items->pdata[i]);
  return found;
}
