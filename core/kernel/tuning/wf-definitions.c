#include "kernel/tuning/wf-definitions.h"

#include "kernel/tuning/wf-tuning-json.h"

static gboolean
has_result (const WfLaunch *launch)
{
  return launch->tuning != NULL && launch->tuning->outcome != WF_TUNING_NOT_TUNED;
}

GPtrArray *
wf_definitions_dup_tuned (const GPtrArray *launches)
{
  GPtrArray *definitions = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < launches->len; i++)
    {
      g_autofree char *key
          = has_result (launches->pdata[i]) ? wf_launch_dup_definition (launches->pdata[i]) : NULL;

      if (key == NULL || g_hash_table_contains (by_key, key))
        continue;
      g_ptr_array_add (definitions, g_ptr_array_new ());
      g_hash_table_insert (by_key, g_steal_pointer (&key),
                           definitions->pdata[definitions->len - 1]);
    }
  for (guint i = 0; i < launches->len && definitions->len > 0; i++)
    {
      g_autofree char *key = wf_launch_dup_definition (launches->pdata[i]);
      GPtrArray *definition = g_hash_table_lookup (by_key, key);

      if (definition != NULL && !wf_launch_was_refused (launches->pdata[i]))
        g_ptr_array_add (definition, launches->pdata[i]);
    }
  return definitions;
}

GPtrArray *
wf_launch_list_dup_tuned_definitions (const WfLaunchList *list)
{
  g_autoptr (GPtrArray) launches = g_ptr_array_new ();

  for (guint i = 0; i < wf_launch_list_get_length (list); i++)
    g_ptr_array_add (launches, wf_launch_list_get (list, i));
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
wf_definition_withdraw (const GPtrArray *launches, WfLaunchList *list, const char *reason)
{
  for (guint i = 0; i < launches->len; i++)
    if (has_result (launches->pdata[i]))
      wf_tuning_withdraw (wf_launch_unshare_tuning (launches->pdata[i], list), reason);
}
