#include "advice/wf-instances.h"

#include "base/wf-arrays.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-name-key.h"

#include <string.h>

/* Instances are compared each with each, so a template that has more on one side is left alone. */
#define MAX_INSTANCES 256

typedef struct
{
  const char *title;
  GStrv arguments;
} Instance;

/* The instances of one template that are gone, and those that are fresh. */
typedef struct
{
  GArray *sides[2];
} Template;

static void
clear_instance (gpointer data)
{
  g_strfreev (((const Instance *)data)->arguments);
}

static void
free_template (gpointer data)
{
  Template *self = data;

  g_array_unref (self->sides[0]);
  g_array_unref (self->sides[1]);
  g_free (self);
}

static void
add_instances (GHashTable *templates, const GPtrArray *titles, int side)
{
  for (guint i = 0; i < titles->len; i++)
    {
      g_autofree char *stable = wf_name_dup_stable (titles->pdata[i]);
      g_autofree char *name = wf_name_dup_parts (stable, WF_NAME_SCOPES);
      g_autofree char *full = wf_name_dup_parts (stable, WF_NAME_TEMPLATES);
      Template *template = g_hash_table_lookup (templates, name);
      Instance instance;

      if (strchr (full, '<') == NULL)
        continue;
      if (template == NULL)
        {
          template = g_new (Template, 1);
          for (int j = 0; j < 2; j++)
            template->sides[j] = wf_array_new (sizeof (Instance), clear_instance);
          g_hash_table_insert (templates, g_steal_pointer (&name), template);
        }
      /* Nested arguments count one by one, since a tile's size is often inside a type. */
      instance = (Instance){ titles->pdata[i], g_strsplit_set (full, "<,>", -1) };
      g_array_append_val (template->sides[side], instance);
    }
}

static int
count_shared_arguments (const Instance *a, const Instance *b)
{
  int n = 0;

  for (gsize i = 0; a->arguments[i] != NULL && b->arguments[i] != NULL; i++)
    n += g_str_equal (a->arguments[i], b->arguments[i]);
  return n;
}

/* The one of @others that has most arguments in common with @instance; NULL if several have as
 * many. */
static const Instance *
find_nearest (const Instance *instance, const GArray *others)
{
  const Instance *nearest = NULL;
  int most = -1;

  WF_FOREACH (const Instance, other, others)
    {
      const int n = count_shared_arguments (instance, other);

      if (n >= most)
        nearest = n > most ? other : NULL;
      most = MAX (most, n);
    }
  return nearest;
}

/* Two instances are paired only if each is the other's nearest. */
static void
pair_instances (const Template *self, GHashTable *successors)
{
  const GArray *gone = self->sides[0], *fresh = self->sides[1];

  for (guint i = 0; i < gone->len && MAX (gone->len, fresh->len) <= MAX_INSTANCES; i++)
    {
      const Instance *before = &g_array_index (gone, Instance, i);
      const Instance *after = find_nearest (before, fresh);

      if (after != NULL && find_nearest (after, gone) == before)
        g_hash_table_insert (successors, (gpointer)before->title, (gpointer)after->title);
    }
}

GHashTable *
wf_instances_find_successors (const GPtrArray *gone, const GPtrArray *fresh)
{
  g_autoptr (GHashTable) templates
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_template);
  GHashTable *successors = g_hash_table_new (NULL, NULL);
  GHashTableIter each;
  gpointer template;

  add_instances (templates, gone, 0);
  add_instances (templates, fresh, 1);
  g_hash_table_iter_init (&each, templates);
  while (g_hash_table_iter_next (&each, NULL, &template))
    pair_instances (template, successors);
  return successors;
}
