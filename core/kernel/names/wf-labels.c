#include "kernel/names/wf-labels.h"

#include "base/wf-arrays.h"
#include "base/wf-text.h"
#include "kernel/names/wf-demangle.h"

#include <string.h>

/* Template arguments are shortened only if a name is longer than this with them. */
#define SHORT_ENOUGH_BYTES 48

/* Arguments that are nested deeper, or come later, are shown whole. */
#define MAX_DEPTH 8
#define MAX_ARGUMENTS 64

#define MIN_COUNTED_REPEATS 3

#define ELLIPSIS "…"

typedef struct
{
  const char *start, *end;
} Span;

/* One instance of a template, while its label is written. */
typedef struct
{
  GString *label;
  guint prefix_id; /* Instances have the same number while their labels so far are equal. */
} Instance;

/* A type or a value in one instance: "head<arguments>tail". */
typedef struct
{
  Instance *instance;
  Span head, arguments, tail;
  Span next; /* The template argument being processed. */
} Part;

static char *
dup_span (Span span)
{
  return g_strndup (span.start, span.end - span.start);
}

static void
append_span (GString *text, Span span)
{
  g_string_append_len (text, span.start, span.end - span.start);
}

static gboolean
span_equal (Span a, Span b)
{
  return a.end - a.start == b.end - b.start && memcmp (a.start, b.start, a.end - a.start) == 0;
}

/* The first @mark that stands outside all brackets, or else the end. */
static const char *
find_outside (Span span, char mark)
{
  int depth = 0;

  for (const char *p = span.start; p < span.end; p++)
    {
      if (*p == mark && depth <= 0)
        return p;
      depth += (*p == '<' || *p == '(') - (*p == '>' || *p == ')');
    }
  return span.end;
}

static Part
split (Instance *instance, Span text)
{
  const char *open = find_outside (text, '<');
  const char *close = open < text.end ? find_outside ((Span){ open + 1, text.end }, '>') : text.end;
  const Span nothing = { text.end, text.end };

  if (close == text.end)
    return (Part){ instance, text, nothing, nothing };
  return (Part){ instance, { text.start, open + 1 }, { open + 1, close }, { close, text.end } };
}

static void
take_argument (Part *self)
{
  Span next = { self->arguments.start, find_outside (self->arguments, ',') };

  self->arguments.start = next.end + (next.end < self->arguments.end);
  while (next.start < next.end && *next.start == ' ')
    next.start++;
  while (next.start < next.end && next.end[-1] == ' ')
    next.end--;
  self->next = next;
}

static char *
dup_outline (const Part *self)
{
  g_autofree char *head = dup_span (self->head), *tail = dup_span (self->tail);

  return g_strconcat (head, tail, NULL);
}

/* Sorts @parts (Part) into arrays of those that differ only in their arguments. */
static GPtrArray *
dup_groups (const GArray *parts)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);

  WF_FOREACH (const Part, part, parts)
    {
      g_autofree char *key = dup_outline (part);
      GArray *group = g_hash_table_lookup (by_key, key);

      if (group == NULL)
        {
          group = g_array_new (FALSE, FALSE, sizeof (Part));
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
        }
      g_array_append_vals (group, part, 1);
    }
  return groups;
}

/* Whether the current argument differs between two instances whose labels are equal so far. */
static gboolean
tells_apart (const GArray *parts)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);

  WF_FOREACH (Part, part, parts)
    {
      const Part *first
          = g_hash_table_lookup (firsts, GUINT_TO_POINTER (part->instance->prefix_id));

      if (first == NULL)
        g_hash_table_insert (firsts, GUINT_TO_POINTER (part->instance->prefix_id), part);
      else if (!span_equal (first->next, part->next))
        return TRUE;
    }
  return FALSE;
}

/* Sets the instances of @parts apart from all others, by giving them fresh `prefix_id` numbers from
 * @counter. Those that shared a number still do. */
static void
set_apart (const GArray *parts, guint *counter)
{
  g_autoptr (GHashTable) renamed = g_hash_table_new (NULL, NULL);

  WF_FOREACH (const Part, part, parts)
    {
      Instance *instance = part->instance;
      gpointer old = GUINT_TO_POINTER (instance->prefix_id);

      if (!g_hash_table_contains (renamed, old))
        g_hash_table_insert (renamed, old, GUINT_TO_POINTER (++*counter));
      instance->prefix_id = GPOINTER_TO_UINT (g_hash_table_lookup (renamed, old));
    }
}

static void write_parts (const GArray *parts, int depth, guint *counter);

/* Writes the next template argument of each of @parts, and returns whether any had one. Consecutive
 * omitted arguments share one ellipsis. */
static gboolean
write_argument (const GArray *parts, int depth, guint *counter)
{
  g_autoptr (GArray) inner = g_array_new (FALSE, FALSE, sizeof (Part));
  gboolean has_any = FALSE, is_shown;

  WF_FOREACH (Part, part, parts)
    take_argument (part);
  is_shown = tells_apart (parts);
  WF_FOREACH (const Part, part, parts)
    {
      GString *label = part->instance->label;
      const Part argument = split (part->instance, part->next);

      if (part->next.start == part->next.end)
        continue;
      has_any = TRUE;
      if (!is_shown && g_str_has_suffix (label->str, ELLIPSIS))
        continue;
      g_string_append (label, label->str[label->len - 1] == '<' ? "" : ", ");
      if (is_shown)
        g_array_append_val (inner, argument);
      else
        g_string_append (label, ELLIPSIS);
    }
  write_parts (inner, depth + 1, counter);
  return has_any;
}

static void
write_parts (const GArray *parts, int depth, guint *counter)
{
  g_autoptr (GPtrArray) groups = dup_groups (parts);

  WF_FOREACH_PTR (const GArray, group, groups)
    {
      int n_written = 0;

      set_apart (group, counter);
      WF_FOREACH (const Part, part, group)
        append_span (part->instance->label, part->head);
      while (depth < MAX_DEPTH && n_written < MAX_ARGUMENTS
             && write_argument (group, depth, counter))
        n_written++;
      WF_FOREACH (const Part, part, group)
        {
          if (n_written > 0 && part->arguments.start < part->arguments.end)
            g_string_append_c (part->instance->label, ',');
          append_span (part->instance->label, part->arguments);
          append_span (part->instance->label, part->tail);
        }
    }
}

/* A parameter pack may repeat one type many times: "sum<float ×8>". */
static char *
dup_with_counts (const char *name)
{
  Part part = split (NULL, (Span){ name, strchr (name, '\0') });
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (Span));
  GString *text = g_string_new_len (name, part.head.end - name);

  while (part.arguments.start < part.arguments.end)
    {
      take_argument (&part);
      g_array_append_val (arguments, part.next);
    }
  for (guint i = 0, n_alike; i < arguments->len; i += n_alike >= MIN_COUNTED_REPEATS ? n_alike : 1)
    {
      const Span *next = &g_array_index (arguments, Span, i);

      for (n_alike = 1; i + n_alike < arguments->len && span_equal (next[0], next[n_alike]);)
        n_alike++;
      g_string_append (text, i > 0 ? ", " : "");
      append_span (text, *next);
      if (n_alike >= MIN_COUNTED_REPEATS)
        g_string_append_printf (text, " ×%u", n_alike);
    }
  append_span (text, part.tail);
  return g_string_free (text, FALSE);
}

/* Shortens the long template argument lists in @names, in place. All instantiations of one template
 * are shortened together. */
static void
shorten (GPtrArray *names)
{
  g_autofree Instance *instances = g_new0 (Instance, names->len + 1);
  g_autoptr (GHashTable) long_heads = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  guint counter = 0;

  for (guint i = 0; i < names->len; i++)
    if (strlen (names->pdata[i]) > SHORT_ENOUGH_BYTES && strchr (names->pdata[i], '<') != NULL)
      g_hash_table_add (long_heads, g_strndup (names->pdata[i], strcspn (names->pdata[i], "<")));
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *head = g_strndup (name, strcspn (name, "<"));
      const Part part = split (&instances[i], (Span){ name, strchr (name, '\0') });

      if (!g_hash_table_contains (long_heads, head))
        continue;
      instances[i].label = g_string_new (NULL);
      g_array_append_val (parts, part);
    }

  write_parts (parts, 0, &counter);
  for (guint i = 0; i < names->len; i++)
    if (instances[i].label != NULL)
      {
        g_free (names->pdata[i]);
        names->pdata[i] = dup_with_counts (instances[i].label->str);
        g_string_free (instances[i].label, TRUE);
      }
}

/* What may be added to a label, in turn, to tell it from another. */
typedef enum
{
  SCOPES,
  PARAMETERS,
  EVERYTHING,
} Detail;

static char *
dup_detailed (const char *label, const char *title, Detail detail)
{
  g_autofree char *scoped = detail == SCOPES ? wf_name_dup_parts (title, WF_NAME_SCOPES) : NULL;

  if (detail == SCOPES)
    return g_strconcat (scoped, label + strcspn (label, "<"), NULL);
  return detail == PARAMETERS ? g_strconcat (label, wf_name_get_parameters (title), NULL)
                              : g_strdup (title);
}

/* Adds @detail to labels that are equal, but only where it makes them differ. */
static void
add_detail (GPtrArray *labels, const GPtrArray *titles, Detail detail)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) helped = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < labels->len; i++)
    {
      const char *label = labels->pdata[i], *first = g_hash_table_lookup (firsts, label);
      g_autofree char *own = first != NULL ? dup_detailed (label, titles->pdata[i], detail) : NULL;
      g_autofree char *other = first != NULL ? dup_detailed (label, first, detail) : NULL;

      if (first == NULL)
        g_hash_table_insert (firsts, labels->pdata[i], titles->pdata[i]);
      else if (!g_str_equal (own, other))
        g_hash_table_add (helped, g_strdup (label));
    }
  for (guint i = 0; i < labels->len; i++)
    if (g_hash_table_contains (helped, labels->pdata[i]))
      {
        g_autofree char *plain = labels->pdata[i];

        labels->pdata[i] = dup_detailed (plain, titles->pdata[i], detail);
      }
}

GPtrArray *
wf_labels_new (const GPtrArray *titles)
{
  GPtrArray *labels = g_ptr_array_new_full (titles->len, g_free);

  for (guint i = 0; i < titles->len; i++)
    g_ptr_array_add (labels, wf_name_dup_parts (titles->pdata[i], WF_NAME_TEMPLATES));
  shorten (labels);
  for (Detail detail = SCOPES; detail <= EVERYTHING; detail++)
    add_detail (labels, titles, detail);
  for (guint i = 0; i < labels->len; i++)
    {
      g_autofree char *raw = labels->pdata[i];

      labels->pdata[i] = wf_text_dup_line (raw, G_MAXINT);
    }
  return labels;
}
