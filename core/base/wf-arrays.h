#pragma once

#include <glib.h>

/* Loops with @item pointing to each element of a GArray, or set to each one of a GPtrArray. The
 * loop must not add elements or remove them. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments make a declaration. */
#define WF_FOREACH(Type, item, array)                                                              \
  for (Type *item = (Type *)(array)->data; WF_IS_WITHIN (item, (array)->data, (array)->len); item++)
#define WF_FOREACH_PTR(Type, item, array)                                                          \
  for (Type * item, **item##_at = (Type **)(array)->pdata;                                         \
       WF_IS_WITHIN (item##_at, (array)->pdata, (array)->len) && (item = *item##_at, TRUE);        \
       item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* It compares numbers, because an empty array's data may be NULL. */
#define WF_IS_WITHIN(at, data, length)                                                             \
  ((gsize)(at) < (gsize)(data) + (length) * sizeof (typeof (*(at))))

/* An array whose elements own what @clear frees. */
static inline GArray *
wf_array_new (guint element_bytes, GDestroyNotify clear)
{
  GArray *array = g_array_new (FALSE, FALSE, element_bytes);

  g_array_set_clear_func (array, clear);
  return array;
}

/* A hash table that holds a GPtrArray of values for each key. It borrows both. */
static inline GHashTable *
wf_multimap_new (GHashFunc hash, GEqualFunc equal)
{
  return g_hash_table_new_full (hash, equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static inline void
wf_multimap_add (GHashTable *map, gconstpointer key, gconstpointer value)
{
  GPtrArray *values = g_hash_table_lookup (map, key);

  if (values == NULL)
    g_hash_table_insert (map, (gpointer)key, values = g_ptr_array_new ());
  g_ptr_array_add (values, (gpointer)value);
}
