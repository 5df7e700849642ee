#include "document/wf-order.h"

#include <string.h>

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

typedef struct
{
  GStrv words;

  /* A library repeats each long name once per architecture, and lists intern their names. So each
   * is searched once, and this has the words that it lacks, by its address. */
  GHashTable *missing;
} Search;

static void
free_search (gpointer data)
{
  Search *search = data;

  g_strfreev (search->words);
  g_hash_table_unref (search->missing);
  g_free (search);
}

static gboolean
has_word (const char *text, const char *word)
{
  return text != NULL && strcasestr (text, word) != NULL;
}

static const GSList *
find_missing_words (const Search *search, const WfUse *use)
{
  const char *name = use->build.name;
  gpointer missing = NULL;

  if (g_hash_table_lookup_extended (search->missing, name, NULL, &missing))
    return missing;
  for (char **word = search->words; *word != NULL; word++)
    if (!has_word (wf_use_get_title (use), *word)
        && !(g_str_has_prefix (*word, "_Z") && has_word (name, *word)))
      missing = g_slist_prepend (missing, *word);
  g_hash_table_insert (search->missing, (gpointer)name, missing);
  return missing;
}

static gboolean
matches (gpointer item, gpointer search)
{
  const WfUse *use = get_foremost (item)->use;

  for (const GSList *word = find_missing_words (search, use); word != NULL; word = word->next)
    if (!has_word (use->build.arch, word->data))
      return FALSE;
  return TRUE;
}

void
wf_item_filter_set_query (GtkCustomFilter *filter, const char *query)
{
  Search *search;

  if (*query == '\0')
    {
      gtk_custom_filter_set_filter_func (filter, NULL, NULL, NULL);
      return;
    }
  search = g_new (Search, 1);
  search->words = g_strsplit (query, " ", -1);
  search->missing = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
  gtk_custom_filter_set_filter_func (filter, matches, search, free_search);
}
