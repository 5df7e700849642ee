#include "document/wf-earlier-tunings.h"

#include "model/wf-fields.h"
#include "model/wf-tuning-json.h"

#define NOTE                                                                                       \
  "This is from an earlier run, with the same launch and resources. Tune it again if its code "    \
  "has changed."

static void
pass_on (const WfUse *tuned, WfUseList *uses)
{
  const char *name = wf_use_list_intern (uses, tuned->build.name);
  g_autoptr (WfTuning) copy = NULL;
  WfUse *heir = NULL;

  for (guint i = 0; i < wf_use_list_get_length (uses); i++)
    {
      WfUse *use = wf_use_list_get (uses, i);

      if (use->build.name == name && use->tuning != NULL)
        return;
      if (use->build.name == name
          && wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), tuned, use) == 0)
        heir = use;
    }
  copy = heir != NULL ? wf_tuning_dup_ended (tuned->tuning) : NULL;
  if (copy == NULL)
    return;
  if (!g_ptr_array_find_with_equal_func (copy->notes, NOTE, g_str_equal, NULL))
    wf_tuning_note (copy, NOTE);
  heir->tuning = wf_use_list_keep_tuning (uses, copy);
}

void
wf_earlier_tunings_pass_on (const WfUseList *earlier, WfUseList *uses)
{
  for (guint i = 0; i < wf_use_list_get_length (earlier); i++)
    {
      const WfUse *use = wf_use_list_get (earlier, i);

      if (use->tuning != NULL && use->tuning->outcome != WF_TUNING_NOT_TUNED)
        pass_on (use, uses);
    }
}
