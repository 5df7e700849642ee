#include "document/wf-earlier-tunings.h"

#include "model/wf-definitions.h"
#include "model/wf-fields.h"

#define NOTE "This is from an earlier run, with the same code and launches."

static gboolean
is_same_launch (const WfUse *earlier, const WfUse *use)
{
  return wf_checksum_is_known (use->build.checksum)
         && use->build.checksum == earlier->build.checksum
         && wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), earlier, use) == 0;
}

/* Maps each of the @launches to the one of the @uses that repeats it. Returns NULL if any launch of
 * their definition is new or has been tuned, as the earlier edit then says nothing of it. */
static GHashTable *
match_launches (const GPtrArray *launches, const WfUseList *uses)
{
  g_autofree char *definition = wf_use_dup_definition (launches->pdata[0]);
  g_autoptr (GHashTable) matches = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < wf_use_list_get_length (uses); i++)
    {
      WfUse *use = wf_use_list_get (uses, i);
      g_autofree char *its_definition = wf_use_dup_definition (use);
      guint j = 0;

      if (wf_use_was_refused (use) || !g_str_equal (definition, its_definition))
        continue;
      while (j < launches->len && !is_same_launch (launches->pdata[j], use))
        j++;
      if (j == launches->len || use->tuning != NULL)
        return NULL;
      g_hash_table_insert (matches, launches->pdata[j], use);
    }
  return g_steal_pointer (&matches);
}

static void
pass_on (const GPtrArray *launches, WfUseList *uses)
{
  g_autoptr (GHashTable) heirs = launches->len > 0 ? match_launches (launches, uses) : NULL;

  for (guint i = 0; heirs != NULL && i < launches->len; i++)
    {
      const WfUse *earlier = launches->pdata[i];
      WfUse *heir = g_hash_table_lookup (heirs, earlier);
      WfTuning *copy;

      if (heir == NULL || earlier->tuning == NULL
          || earlier->tuning->outcome == WF_TUNING_NOT_TUNED)
        continue;
      heir->tuning = earlier->tuning;
      copy = wf_use_unshare_tuning (heir, uses);
      copy->saved_ns *= (double)heir->timing.time_ns / (double)MAX (earlier->timing.time_ns, 1);
      if (!g_ptr_array_find_with_equal_func (copy->notes, NOTE, g_str_equal, NULL))
        wf_tuning_note (copy, NOTE);
    }
}

void
wf_earlier_tunings_pass_on (const WfUseList *earlier, WfUseList *uses)
{
  g_autoptr (GPtrArray) definitions = wf_use_list_dup_tuned_definitions (earlier);

  for (guint i = 0; i < definitions->len; i++)
    pass_on (definitions->pdata[i], uses);
}
