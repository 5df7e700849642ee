#include "project/patch/wf-source-patch.h"

#include "base/wf-arrays.h"

static void
clear_item (WfPatchItem *item)
{
  g_free (item->place);
  g_free (item->text);
  g_free (item->reason);
  g_free (item->snippet);
}

WfSourcePatch *
wf_source_patch_new (char *summary)
{
  const WfSourcePatch self
      = { g_steal_pointer (&summary),
          wf_array_new (sizeof (WfPatchItem), (GDestroyNotify)clear_item), g_strdup ("") };

  return g_memdup2 (&self, sizeof self);
}

void
wf_source_patch_free (WfSourcePatch *self)
{
  g_free (self->summary);
  g_array_unref (self->items);
  g_free (self->diff);
  g_free (self->folder);
  g_free (self);
}

void
wf_source_patch_add_item (const WfSourcePatch *self, const char *place, const char *text,
                          const char *reason, const char *snippet)
{
  const WfPatchItem item = { g_strdup (place), g_strdup (text), g_strdup (reason),
                             reason != NULL ? g_strdup (snippet) : NULL };

  g_array_append_val (self->items, item);
}

guint
wf_source_patch_count_changes (const WfSourcePatch *self)
{
  guint count = 0;

  WF_FOREACH (const WfPatchItem, item, self->items)
    count += item->reason == NULL;
  return count;
}
