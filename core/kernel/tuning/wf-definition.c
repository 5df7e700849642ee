#include "kernel/tuning/wf-definition.h"

#include "base/wf-numbers.h"
#include "kernel/tuning/wf-tuning-json.h"

static gboolean
has_result (const WfLaunch *launch)
{
  return launch->tuning != NULL && launch->tuning->outcome != WF_TUNING_NOT_TUNED;
}

static int
compare_times (gconstpointer first, gconstpointer second)
{
  const WfLaunch *a = *(const WfLaunch *const *)first, *b = *(const WfLaunch *const *)second;

  return WF_COMPARE (b->timing.time_ns, a->timing.time_ns);
}

/* Sorts the @launches into the definitions of those that are @wanted. */
static GPtrArray *
dup_definitions (const GPtrArray *launches, const GPtrArray *wanted)
{
  GPtrArray *definitions = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < wanted->len; i++)
    {
      g_autofree char *key = wf_launch_dup_definition (wanted->pdata[i]);

      if (wf_launch_was_refused (wanted->pdata[i]) || g_hash_table_contains (by_key, key))
        continue;
      g_ptr_array_add (definitions, g_ptr_array_new ());
      g_hash_table_insert (by_key, g_steal_pointer (&key),
                           definitions->pdata[definitions->len - 1]);
    }
  for (guint i = 0; i < launches->len && definitions->len > 0; i++)
    {
      g_autofree char *key = wf_launch_dup_definition (launches->pdata[i]);
      WfDefinition *definition = g_hash_table_lookup (by_key, key);

      if (definition != NULL && !wf_launch_was_refused (launches->pdata[i]))
        g_ptr_array_add (definition, launches->pdata[i]);
    }
  for (guint i = 0; i < definitions->len; i++)
    g_ptr_array_sort (definitions->pdata[i], compare_times);
  return definitions;
}

static GPtrArray *
dup_launches (const WfLaunchList *list)
{
  GPtrArray *launches = g_ptr_array_new ();

  WF_FOREACH (WfLaunch, launch, wf_launch_list_get_array (list))
    g_ptr_array_add (launches, launch);
  return launches;
}

GPtrArray *
wf_launch_list_dup_definitions (const WfLaunchList *list, const GArray *indices)
{
  g_autoptr (GPtrArray) launches = dup_launches (list), wanted = g_ptr_array_new ();

  for (guint i = 0; i < indices->len; i++)
    g_ptr_array_add (wanted, launches->pdata[g_array_index (indices, guint, i)]);
  return dup_definitions (launches, wanted);
}

GPtrArray *
wf_definitions_dup_tuned (const GPtrArray *launches)
{
  g_autoptr (GPtrArray) tuned = g_ptr_array_new ();

  for (guint i = 0; i < launches->len; i++)
    if (has_result (launches->pdata[i]))
      g_ptr_array_add (tuned, launches->pdata[i]);
  return dup_definitions (launches, tuned);
}

GPtrArray *
wf_launch_list_dup_tuned_definitions (const WfLaunchList *list)
{
  g_autoptr (GPtrArray) launches = dup_launches (list);

  return wf_definitions_dup_tuned (launches);
}

WfTuning *
wf_launch_unshare_tuning (WfLaunch *launch, WfLaunchList *list)
{
  g_autoptr (WfTuning) copy = wf_tuning_dup_ended (launch->tuning);

  launch->tuning = wf_launch_list_keep_tuning (list, copy);
  return (WfTuning *)launch->tuning;
}

void
wf_definition_withdraw (const WfDefinition *self, WfLaunchList *list, WfReasonId reason)
{
  for (guint i = 0; i < self->len; i++)
    if (has_result (self->pdata[i]))
      wf_tuning_withdraw (wf_launch_unshare_tuning (self->pdata[i], list), reason);
}
