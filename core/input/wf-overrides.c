#include "input/wf-overrides.h"

#include "base/wf-limits.h"
#include "model/wf-demangle.h"
#include "model/wf-fields.h"

#include <string.h>

struct WfOverrides
{
  GArray *rows;
  GHashTable *by_name; /* Arrays of rows, by the bare function name in their pattern. */
  GPtrArray *globs;
};

WfOverrides *
wf_overrides_new (GArray *rows)
{
  WfOverrides *self = g_new (WfOverrides, 1);

  self->rows = rows;
  self->by_name
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  self->globs = g_ptr_array_new ();
  for (guint i = 0; i < rows->len; i++)
    {
      WfOverride *row = &g_array_index (rows, WfOverride, i);
      g_autofree char *bare = NULL;
      GPtrArray *group;

      if (row->fields.build.name == NULL)
        continue;
      bare = wf_name_dup_parts (row->fields.build.name, 0);
      group = strpbrk (bare, "*?") != NULL || g_str_has_suffix (row->fields.build.name, "*")
                  ? self->globs
                  : g_hash_table_lookup (self->by_name, bare);
      if (group == NULL)
        {
          group = g_ptr_array_new ();
          g_hash_table_insert (self->by_name, g_steal_pointer (&bare), group);
        }
      g_ptr_array_add (group, row);
    }
  return self;
}

void
wf_overrides_free (WfOverrides *self)
{
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->globs);
  g_free (self);
}

/* A row that states an architecture is for that architecture's code only. */
static gboolean
is_for (const WfUse *row, const WfUse *use)
{
  WfCode wanted, built;

  if (row->build.arch != NULL && use->build.arch != NULL && wf_code_parse (row->build.arch, &wanted)
      && wf_code_parse (use->build.arch, &built) && wanted.cc != built.cc)
    return FALSE;
  return wf_use_matches (use, row->build.name);
}

static WfFields
get_given_fields (void)
{
  return wf_fields_with_role (WF_ROLES_FIGURES) | WF_FIELD_BIT (WF_FIELD_GPU);
}

/* Adds to @given what the rows of @group say about @use. */
static void
gather (const GPtrArray *group, const WfUse *use, guint input, WfUse *given)
{
  for (guint i = 0; group != NULL && i < group->len; i++)
    {
      WfOverride *row = group->pdata[i];

      if (row->input == input || !is_for (&row->fields, use))
        continue;
      row->matched = TRUE;
      wf_fields_fill (wf_fields_with_role (WF_ROLES_TYPED), &row->fields, given);
      if (g_str_equal (given->build.name, row->fields.build.name)
          && wf_fields_find_conflicts (get_given_fields (), given, &row->fields) != 0)
        row->overruled = TRUE;
    }
}

void
wf_overrides_apply (WfOverrides *self, WfUse *use, guint input)
{
  g_autofree char *bare = NULL;
  WfUse given;

  if (self->rows->len == 0)
    return;

  wf_use_init (&given);
  bare = wf_name_dup_parts (wf_use_get_title (use), 0);
  if (use->build.name != NULL && !g_str_equal (use->build.name, bare))
    gather (g_hash_table_lookup (self->by_name, use->build.name), use, input, &given);
  gather (g_hash_table_lookup (self->by_name, bare), use, input, &given);
  gather (self->globs, use, input, &given);

  if (use->build.arch == NULL)
    use->build.arch = given.build.arch;
  wf_fields_overlay (wf_fields_find_stated (get_given_fields (), &given), &given, use);
}

void
wf_overrides_warn (const WfOverrides *self, WfUseList *list)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const WfOverride *row = &g_array_index (self->rows, WfOverride, i);
      const WfUse *fields = &row->fields;
      g_autofree char *name = NULL;

      if (fields->build.name == NULL)
        {
          wf_use_list_warn (list, fields->location.file, fields->location.line,
                            "this row has neither registers nor a name, and is left out");
          continue;
        }
      name = wf_text_dup_line (fields->build.name, WF_SHOWN_NAME_CHARS);
      if (!row->matched)
        wf_use_list_warn (list, fields->location.file, fields->location.line,
                          "this row has no registers, and “%s” matches no kernel of another "
                          "input",
                          name);
      else if (row->overruled)
        wf_use_list_warn (list, fields->location.file, fields->location.line,
                          "an earlier row gives “%s” other values, and those are used", name);
    }
}
