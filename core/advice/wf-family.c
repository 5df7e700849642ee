#include "advice/wf-family.h"

#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-labels.h"

#include <string.h>

typedef struct
{
  WfFamily family;
  const WfBuild *first;
} Entry;

struct WfFamilies
{
  WfLaunchList *launches;
  GPtrArray *entries;
  GHashTable *by_name; /* By interned name. */

  /* Only human-readable output needs labels, so they are made on first use. */
  GHashTable *labels; /* Of WfLabel, by title. */
  GPtrArray *label_texts;
  WfLabel *all_labels;
};

/* The name that the instances of a template share. NULL for any other kernel. */
static char *
dup_template_name (const WfLaunch *launch)
{
  const char *title = wf_launch_get_title (launch), *end = wf_name_get_parameters (title);

  return end > title && end[-1] == '>' ? wf_name_dup_parts (title, WF_NAME_SCOPES) : NULL;
}

static Entry *
add_instance (WfFamilies *self, GHashTable *templates, const WfLaunch *launch)
{
  g_autofree char *name = dup_template_name (launch);
  Entry *entry = name != NULL ? g_hash_table_lookup (templates, name) : NULL;

  if (entry == NULL)
    {
      entry = g_new (Entry, 1);
      *entry = (Entry){ { self, .largest_threads = 1, .have_one_bound = TRUE }, &launch->build };
      g_ptr_array_add (self->entries, entry);
      if (name != NULL)
        g_hash_table_insert (templates, g_steal_pointer (&name), entry);
    }
  entry->family.n_instances++;
  g_hash_table_insert (self->by_name, (gpointer)launch->build.name, entry);
  return entry;
}

static void
add_launch (Entry *entry, const WfLaunch *launch)
{
  WfFamily *family = &entry->family;
  const int threads = wf_launch_get_stated_threads (launch, NULL);

  family->largest_threads
      = threads > 0 && family->largest_threads > 0 ? MAX (family->largest_threads, threads) : 0;
  family->has_register_cap |= (launch->build.facts & WF_FACT_REGISTER_CAP) != 0;
  family->have_one_bound &= launch->build.max_threads == entry->first->max_threads
                            && launch->build.max_cluster == entry->first->max_cluster;
}

WfFamilies *
wf_families_new (WfLaunchList *launches)
{
  g_autoptr (GHashTable) templates = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  WfFamilies *self = g_atomic_rc_box_new0 (WfFamilies);

  self->launches = wf_launch_list_ref (launches);
  self->entries = g_ptr_array_new_with_free_func (g_free);
  self->by_name = g_hash_table_new (NULL, NULL);
  WF_FOREACH_LAUNCH (launch, launches)
    {
      Entry *entry = g_hash_table_lookup (self->by_name, launch->build.name);

      if (launch->build.name != NULL)
        add_launch (entry != NULL ? entry : add_instance (self, templates, launch), launch);
    }
  return self;
}

WfFamilies *
wf_families_ref (WfFamilies *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_families (gpointer data)
{
  WfFamilies *self = data;

  g_clear_pointer (&self->labels, g_hash_table_unref);
  g_clear_pointer (&self->label_texts, g_ptr_array_unref);
  g_free (self->all_labels);
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->entries);
  wf_launch_list_unref (self->launches);
}

void
wf_families_unref (WfFamilies *self)
{
  g_atomic_rc_box_release_full (self, clear_families);
}

const WfFamily *
wf_families_find (const WfFamilies *self, const WfLaunch *launch)
{
  return g_hash_table_lookup (self->by_name, launch->build.name);
}

gint64
wf_family_find_most_other_registers (const WfFamily *self, const WfLaunch *launch)
{
  gint64 most = 0;

  for (guint i = 0; self->n_instances > 1 && i < wf_launch_list_get_length (self->all->launches);
       i++)
    {
      const WfLaunch *other = wf_launch_list_get (self->all->launches, i);

      if (other->build.name != launch->build.name && wf_families_find (self->all, other) == self)
        most = MAX (most, other->build.registers);
    }
  return most;
}

static GHashTable *
make_labels (WfFamilies *self)
{
  GHashTable *by_title = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) titles = g_ptr_array_new ();

  WF_FOREACH_LAUNCH (launch, self->launches)
    {
      gpointer title = (gpointer)wf_launch_get_title (launch);

      if (g_hash_table_insert (by_title, title, NULL))
        g_ptr_array_add (titles, title);
    }
  self->label_texts = wf_labels_new (titles);
  self->all_labels = wf_labels_rank (self->label_texts);
  for (guint i = 0; i < titles->len; i++)
    g_hash_table_insert (by_title, titles->pdata[i], &self->all_labels[i]);
  return by_title;
}

WfLabel
wf_families_find_label (WfFamilies *self, const WfLaunch *launch)
{
  const WfLabel *label;

  if (g_once_init_enter (&self->labels))
    g_once_init_leave (&self->labels, make_labels (self));
  label = g_hash_table_lookup (self->labels, wf_launch_get_title (launch));
  return label != NULL ? *label : (WfLabel){ wf_launch_get_title (launch) };
}
