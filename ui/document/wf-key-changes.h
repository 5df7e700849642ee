#pragma once

#include <glib.h>

/* Carries the changes from `before` to `after` into a key file that others may have changed too. */
typedef struct
{
  GKeyFile *before, *after, *into;
} WfKeyChanges;

/* Merges two keys that make sense only together: if either has changed, both are written or
 * removed. They may be the same key. */
void wf_key_changes_merge (const WfKeyChanges *self, const char *group, const char *key,
                           const char *partner);

/* Merges each key of @group by itself, and adds those that are missing. */
void wf_key_changes_merge_each (const WfKeyChanges *self, const char *group);
