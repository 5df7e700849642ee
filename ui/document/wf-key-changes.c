#include "document/wf-key-changes.h"

static gboolean
has_changed (const WfKeyChanges *self, const char *group, const char *key)
{
  g_autofree char *before = g_key_file_get_value (self->before, group, key, NULL);
  g_autofree char *after = g_key_file_get_value (self->after, group, key, NULL);

  return g_strcmp0 (before, after) != 0;
}

static void
copy (const WfKeyChanges *self, const char *group, const char *key)
{
  g_autofree char *value = g_key_file_get_value (self->after, group, key, NULL);

  if (value != NULL)
    g_key_file_set_value (self->into, group, key, value);
  else
    g_key_file_remove_key (self->into, group, key, NULL);
}

void
wf_key_changes_merge (const WfKeyChanges *self, const char *group, const char *key,
                      const char *partner)
{
  if (has_changed (self, group, key) || has_changed (self, group, partner))
    {
      copy (self, group, key);
      copy (self, group, partner);
    }
}

void
wf_key_changes_merge_each (const WfKeyChanges *self, const char *group)
{
  g_auto (GStrv) keys = g_key_file_get_keys (self->after, group, NULL, NULL);

  for (gsize i = 0; keys[i] != NULL; i++)
    if (has_changed (self, group, keys[i])
        || !g_key_file_has_key (self->into, group, keys[i], NULL))
      copy (self, group, keys[i]);
}
