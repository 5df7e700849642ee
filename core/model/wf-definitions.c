#include "model/wf-definitions.h"

#include "model/wf-tuning-json.h"

static gboolean
has_result (const WfUse *use)
{
  return use->tuning != NULL && use->tuning->outcome != WF_TUNING_NOT_TUNED;
}

GPtrArray *
wf_definitions_dup_tuned (const GPtrArray *uses)
{
  GPtrArray *definitions = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < uses->len; i++)
    {
      g_autofree char *key
          = has_result (uses->pdata[i]) ? wf_use_dup_definition (uses->pdata[i]) : NULL;

      if (key == NULL || g_hash_table_contains (by_key, key))
        continue;
      g_ptr_array_add (definitions, g_ptr_array_new ());
      g_hash_table_insert (by_key, g_steal_pointer (&key),
                           definitions->pdata[definitions->len - 1]);
    }
  for (guint i = 0; i < uses->len && definitions->len > 0; i++)
    {
      g_autofree char *key = wf_use_dup_definition (uses->pdata[i]);
      GPtrArray *launches = g_hash_table_lookup (by_key, key);

      if (launches != NULL && !wf_use_was_refused (uses->pdata[i]))
        g_ptr_array_add (launches, uses->pdata[i]);
    }
  return definitions;
}

GPtrArray *
wf_use_list_dup_tuned_definitions (const WfUseList *list)
{
  g_autoptr (GPtrArray) uses = g_ptr_array_new ();

  for (guint i = 0; i < wf_use_list_get_length (list); i++)
    g_ptr_array_add (uses, wf_use_list_get (list, i));
  return wf_definitions_dup_tuned (uses);
}

WfTuning *
wf_use_unshare_tuning (WfUse *use, WfUseList *list)
{
  g_autoptr (WfTuning) copy = wf_tuning_dup_ended (use->tuning);

  use->tuning = wf_use_list_keep_tuning (list, copy);
  return (WfTuning *)use->tuning;
}

void
wf_definition_withdraw (const GPtrArray *launches, WfUseList *list, const char *reason)
{
  for (guint i = 0; i < launches->len; i++)
    if (has_result (launches->pdata[i]))
      wf_tuning_withdraw (wf_use_unshare_tuning (launches->pdata[i], list), reason);
}
