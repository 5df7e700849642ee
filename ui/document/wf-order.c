#include "document/wf-order.h"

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

/* A library repeats each long name once per architecture, and lists intern their names. So each is
 * searched once, and @verdicts remembers the answer by its address. */
static gboolean
name_has_word (const WfKernel *kernel, const char *word, GHashTable *verdicts)
{
  gpointer verdict;

  if (!g_hash_table_lookup_extended (verdicts, kernel->name, NULL, &verdict))
    {
      verdict
          = GINT_TO_POINTER (has_word (wf_kernel_get_title (kernel), word)
                             || (g_str_has_prefix (word, "_Z") && has_word (kernel->name, word)));
      g_hash_table_insert (verdicts, (gpointer)kernel->name, verdict);
    }
  return GPOINTER_TO_INT (verdict);
}

static void
keep_matches (GPtrArray *items, const char *word)
{
  g_autoptr (GHashTable) verdicts = g_hash_table_new (NULL, NULL);
  guint kept = 0;

  for (guint i = 0; i < items->len; i++)
    {
      const WfKernel *kernel = wf_item_get_real_row (items->pdata[i])->kernel;

      if (name_has_word (kernel, word, verdicts) || has_word (kernel->arch, word))
        items->pdata[kept++] = items->pdata[i];
    }
  g_ptr_array_set_size (items, kept);
}

GPtrArray *
wf_items_search (GPtrArray *items, const char *query)
{
  g_auto (GStrv) words = g_strsplit (query, " ", -1);
  GPtrArray *found = g_ptr_array_new ();

  g_ptr_array_extend (found, items, NULL, NULL);
  for (gsize i = 0; words[i] != NULL; i++)
    keep_matches (found, words[i]);
  return found;
}
