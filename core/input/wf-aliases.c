#include "input/wf-aliases.h"

#include "base/wf-arrays.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-name-key.h"

#include <string.h>

/* A name that fits more kernels than this is left as it is. */
#define MAX_CANDIDATES 4096

typedef struct
{
  WfLaunchList *list;
  GHashTable *keys;   /* A WfNameKey for each name. */
  GHashTable *inputs; /* The first input that has each name to which an alias can resolve. */
  /* Arrays of the WfKernelRecords with such a name, by the `instance` of its key. */
  GHashTable *by_instance;
  GHashTable *by_bare; /* The same, by the `bare` of its key. */
} Index;

static gboolean
is_mangled (const char *name)
{
  return g_str_has_prefix (name, "_Z") || g_str_has_prefix (name, WF_STATIC_PREFIX);
}

/* Whether nvcc may give the kernel another symbol in each compilation. */
static gboolean
is_hidden (const char *symbol)
{
  return strstr (symbol, "_GLOBAL__N") != NULL || g_str_has_prefix (symbol, WF_STATIC_PREFIX);
}

/* Whether the record's name may be another spelling of a symbol in another input. */
static gboolean
may_be_alias (const WfKernelRecord *record)
{
  const WfBuild *build = &record->launch.build;

  return build->name != NULL
         && (is_mangled (build->name)
                 ? (!build->bounds_known || record->is_compiled_here) && is_hidden (build->name)
                 : !build->bounds_known);
}

static const WfNameKey *
get_key (const Index *self, const char *name)
{
  WfNameKey *key = g_hash_table_lookup (self->keys, name);

  if (key == NULL)
    {
      key = wf_name_key_new (wf_launch_list_get_demangled (self->list, name));
      g_hash_table_insert (self->keys, (gpointer)name, key);
    }
  return key;
}

static void
offer_name (const Index *self, WfKernelRecord *record)
{
  const char *name = record->launch.build.name;
  const WfNameKey *key = get_key (self, name);

  if (!g_hash_table_contains (self->inputs, name))
    g_hash_table_insert (self->inputs, (gpointer)name, GUINT_TO_POINTER (record->input));
  wf_multimap_add (self->by_instance, key->instance, record);
  wf_multimap_add (self->by_bare, key->bare, record);
}

/* Scores how likely @other is the kernel that @alias names. 0 means that it cannot be. */
static int
score (const Index *self, const WfKernelRecord *alias, const WfKernelRecord *other,
       gboolean is_bare)
{
  const WfNameKey *key = get_key (self, alias->launch.build.name);
  const WfNameKey *full = get_key (self, other->launch.build.name);
  const gboolean same_parameters = g_strcmp0 (key->parameters, full->parameters) == 0;
  /* Nsight prints a template's parameters as T1 and T2, so those need not be the same. */
  const gboolean is_overload = !same_parameters && key->parameters != NULL
                               && full->parameters != NULL && strchr (key->instance, '<') == NULL;
  gboolean agrees;

  if (other->input == alias->input || is_overload || !wf_name_key_fits_scopes (key, full))
    return 0;
  agrees = wf_kernel_record_contradict (alias, other) == 0;
  /* A full C++ name identifies the kernel even if its resource usage differs. A bare or mangled
   * name matches only if the usage agrees. */
  if (!agrees && (is_bare || is_mangled (alias->launch.build.name)))
    return 0;
  return 1 + 4 * g_str_equal (key->scoped, full->scoped) + 2 * same_parameters + agrees;
}

/* NULL if no name fits, or several fit equally well. */
static const char *
find_name (const Index *self, const WfKernelRecord *alias)
{
  const char *own = alias->launch.build.name, *best = NULL;
  const guint known_input = GPOINTER_TO_UINT (g_hash_table_lookup (self->inputs, own));
  const gboolean is_bare = !is_mangled (own) && strpbrk (own, "<(") == NULL;
  const WfNameKey *key = get_key (self, own);
  const GPtrArray *candidates = is_bare ? g_hash_table_lookup (self->by_bare, key->bare)
                                        : g_hash_table_lookup (self->by_instance, key->instance);
  int best_score = 0;

  /* In a log, a plain name is the symbol of an extern "C" kernel. */
  if ((known_input != 0 && known_input != alias->input)
      || (is_bare && !wf_kernel_record_is_row (alias)) || candidates == NULL
      || candidates->len > MAX_CANDIDATES)
    return NULL;
  WF_FOREACH_PTR (const WfKernelRecord, other, candidates)
    {
      const int other_score = score (self, alias, other, is_bare);

      if (other_score > best_score)
        best = other->launch.build.name;
      else if (other_score == best_score && other->launch.build.name != best)
        best = NULL;
      best_score = MAX (best_score, other_score);
    }
  return best;
}

/* An alias that matches no other name is added to the index, since a later alias may match it. */
static void
resolve (const Index *self, GArray *records, gboolean rows)
{
  g_autoptr (GHashTable) found = wf_kernel_record_new_set ();
  g_autofree const char **names = g_new0 (const char *, records->len);

  for (guint i = 0; i < records->len; i++)
    {
      WfKernelRecord *alias = &g_array_index (records, WfKernelRecord, i);
      gpointer name;

      if (!may_be_alias (alias) || wf_kernel_record_is_row (alias) != rows)
        continue;
      if (!g_hash_table_lookup_extended (found, alias, NULL, &name))
        {
          name = (gpointer)find_name (self, alias);
          g_hash_table_insert (found, alias, name);
          if (name == NULL)
            offer_name (self, alias);
        }
      names[i] = name;
    }
  /* Rename only at the end, because `found` hashes the records by name. */
  for (guint i = 0; i < records->len; i++)
    if (names[i] != NULL)
      g_array_index (records, WfKernelRecord, i).launch.build.name = names[i];
}

static gboolean
has_work (const GArray *records)
{
  const WfKernelRecord *all = (const WfKernelRecord *)records->data;

  for (guint i = 0; i < records->len && all[0].input != all[records->len - 1].input; i++)
    if (may_be_alias (&all[i]))
      return TRUE;
  return FALSE;
}

void
wf_aliases_resolve (GArray *records, WfLaunchList *list)
{
  g_autoptr (GHashTable) keys
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)wf_name_key_free);
  g_autoptr (GHashTable) inputs = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_instance = wf_multimap_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_bare = wf_multimap_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) offered = wf_kernel_record_new_set ();
  const Index self = { list, keys, inputs, by_instance, by_bare };

  if (!has_work (records))
    return;
  WF_FOREACH (WfKernelRecord, record, records)
    if (record->launch.build.name != NULL && !may_be_alias (record)
        && g_hash_table_add (offered, record))
      offer_name (&self, record);
  resolve (&self, records, FALSE);
  resolve (&self, records, TRUE);
}
