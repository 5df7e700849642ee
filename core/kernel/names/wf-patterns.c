#include "kernel/names/wf-patterns.h"

#include "base/wf-arrays.h"
#include "kernel/names/wf-demangle.h"

#include <string.h>

#define WILDCARDS "*?"

typedef enum
{
  WHOLE_NAME,
  FUNCTION,
  ANY_GLOB,
} Rank;

typedef struct
{
  const char *text;
  GPatternSpec *glob; /* NULL without wildcards. */
  char *literal;      /* A glob's longest plain part, which is far quicker to look for. */
  Rank rank;          /* The rank of a match, unless the pattern equals the whole name. */
  guint seen_in;      /* The number of the last search that this matched, or 0. */
} Pattern;

/* Each pattern is indexed by the hash of its text up to the first wildcard, so a name only has to
 * look up the hashes of its own prefixes. Globs need the index too: the * of a pointer parameter
 * makes most full C++ names globs. */
struct WfPatterns
{
  GArray *patterns;
  GHashTable *by_start;   /* Arrays of numbers. */
  GByteArray *has_length; /* Whether any glob's start has the length of this index. */
  /* Cached results, since a library repeats each name for every architecture. */
  GHashTable *by_name;

  guint n_searches;
};

typedef struct
{
  guint number;
  Rank rank;
} Fit;

static guint
extend_hash (guint hash, char next)
{
  return (hash ^ (guchar)next) * 16777619U + 1;
}

static void
clear_pattern (gpointer data)
{
  Pattern *pattern = data;

  g_clear_pointer (&pattern->glob, g_pattern_spec_free);
  g_free (pattern->literal);
}

WfPatterns *
wf_patterns_new (const char *const *texts)
{
  WfPatterns *self = g_new0 (WfPatterns, 1);

  self->patterns = wf_array_new (sizeof (Pattern), clear_pattern);
  self->by_start = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  self->has_length = g_byte_array_new ();
  self->by_name = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  for (; texts != NULL && *texts != NULL; texts++)
    wf_patterns_add (self, *texts);
  return self;
}

void
wf_patterns_free (WfPatterns *self)
{
  g_array_unref (self->patterns);
  g_hash_table_unref (self->by_start);
  g_byte_array_unref (self->has_length);
  g_hash_table_unref (self->by_name);
  g_free (self);
}

static void
prepare_glob (Pattern *pattern)
{
  g_autofree char *valid = g_utf8_make_valid (pattern->text, -1);
  g_autofree char *function = wf_name_dup_parts (valid, 0);
  g_auto (GStrv) parts = g_strsplit_set (valid, WILDCARDS, -1);
  const char *longest = "";

  for (gsize i = 0; parts[i] != NULL; i++)
    if (strlen (parts[i]) >= strlen (longest))
      longest = parts[i];
  pattern->glob = g_pattern_spec_new (valid);
  pattern->literal = g_strdup (longest);
  if (strpbrk (function, WILDCARDS) != NULL || g_str_has_suffix (valid, "*"))
    pattern->rank = ANY_GLOB;
}

static void
file_pattern (WfPatterns *self, Pattern *pattern, guint number)
{
  const gsize length = strcspn (pattern->text, WILDCARDS);
  GArray *numbers;
  guint hash = 0;

  for (gsize i = 0; i < length; i++)
    hash = extend_hash (hash, pattern->text[i]);
  numbers = g_hash_table_lookup (self->by_start, GUINT_TO_POINTER (hash));
  if (numbers == NULL)
    {
      numbers = g_array_new (FALSE, FALSE, sizeof (guint));
      g_hash_table_insert (self->by_start, GUINT_TO_POINTER (hash), numbers);
    }
  g_array_append_val (numbers, number);

  if (pattern->text[length] == '\0')
    return;
  prepare_glob (pattern);
  while (self->has_length->len <= length)
    g_byte_array_append (self->has_length, &(guint8){ FALSE }, 1);
  self->has_length->data[length] = TRUE;
}

void
wf_patterns_add (WfPatterns *self, const char *text)
{
  Pattern pattern = { text, .rank = FUNCTION };

  if (text != NULL)
    file_pattern (self, &pattern, self->patterns->len);
  g_array_append_val (self->patterns, pattern);
}

static void
try_filed (WfPatterns *self, guint hash, const char *name, gboolean is_whole, GArray *fits)
{
  const GArray *numbers = g_hash_table_lookup (self->by_start, GUINT_TO_POINTER (hash));

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    {
      const guint number = g_array_index (numbers, guint, i);
      Pattern *pattern = &g_array_index (self->patterns, Pattern, number);
      gboolean is_equal;

      if (pattern->seen_in == self->n_searches)
        continue;
      is_equal = g_str_equal (pattern->text, name);
      if (is_equal
          || (pattern->glob != NULL && strstr (name, pattern->literal) != NULL
              && g_pattern_spec_match_string (pattern->glob, name)))
        {
          const Fit fit = { number, is_equal && is_whole ? WHOLE_NAME : pattern->rank };

          pattern->seen_in = self->n_searches;
          g_array_append_val (fits, fit);
        }
    }
}

static void
search (WfPatterns *self, const char *name, gboolean is_whole, GArray *fits)
{
  guint hash = 0;

  for (gsize length = 0; name[length] != '\0'; hash = extend_hash (hash, name[length++]))
    if (length < self->has_length->len && self->has_length->data[length])
      try_filed (self, hash, name, is_whole, fits);
  try_filed (self, hash, name, is_whole, fits);
}

static int
compare_fits (gconstpointer a, gconstpointer b)
{
  const Fit *first = a, *second = b;

  if (first->rank != second->rank)
    return first->rank < second->rank ? -1 : 1;
  return first->number < second->number ? -1 : 1;
}

static GArray *
dup_numbers (WfPatterns *self, const WfLaunch *launch)
{
  g_autoptr (GArray) fits = g_array_new (FALSE, FALSE, sizeof (Fit));
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (guint));
  const char *title = wf_launch_get_title (launch);

  self->n_searches++;
  search (self, title, TRUE, fits);
  if (launch->build.name != NULL && launch->build.name != title)
    search (self, launch->build.name, TRUE, fits);
  for (WfNameParts parts = 0; parts <= (WF_NAME_SCOPES | WF_NAME_TEMPLATES); parts++)
    {
      g_autofree char *name = wf_name_dup_parts (title, parts);

      search (self, name, FALSE, fits);
    }

  g_array_sort (fits, compare_fits);
  WF_FOREACH (const Fit, fit, fits)
    g_array_append_val (numbers, fit->number);
  return numbers;
}

const GArray *
wf_patterns_match (WfPatterns *self, const WfLaunch *launch)
{
  GArray *numbers = g_hash_table_lookup (self->by_name, launch->build.name);

  if (numbers == NULL)
    {
      numbers = dup_numbers (self, launch);
      g_hash_table_insert (self->by_name, (gpointer)launch->build.name, numbers);
    }
  return numbers;
}

gboolean
wf_patterns_has_matched (const WfPatterns *self, guint number)
{
  return g_array_index (self->patterns, Pattern, number).seen_in > 0;
}
