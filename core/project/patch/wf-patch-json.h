#pragma once

#include "base/wf-json.h"
#include "project/patch/wf-source-patch.h"

/* All of @patch but its summary. */
json_t *wf_source_patch_to_json (const WfSourcePatch *patch);

/* Fills an empty @patch. If the edits of @object do not fit its files, it gets neither. */
void wf_source_patch_read_json (WfSourcePatch *patch, const json_t *object);

/* The text of a member, or @fallback if @object has no such text. */
static inline const char *
wf_json_get_text_or (const json_t *object, const char *key, const char *fallback)
{
  const char *text = wf_members_get_text (WF_MEMBERS (object), key);

  return text != NULL ? text : fallback;
}
