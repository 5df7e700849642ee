#include "input/wf-overrides.h"

#include "base/wf-limits.h"
#include "model/wf-demangle.h"
#include "model/wf-field.h"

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

      if (row->fields.name == NULL)
        continue;
      bare = wf_name_dup_parts (row->fields.name, 0);
      group = strpbrk (bare, "*?") != NULL || g_str_has_suffix (row->fields.name, "*")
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
is_for (const WfKernel *row, const WfKernel *kernel)
{
  WfCode wanted, built;

  if (row->arch != NULL && kernel->arch != NULL && wf_code_parse (row->arch, &wanted)
      && wf_code_parse (kernel->arch, &built) && wanted.cc != built.cc)
    return FALSE;
  return wf_kernel_matches (kernel, row->name);
}

/* Adds to @given what the rows of @group say about @kernel. */
static void
gather (const GPtrArray *group, const WfKernel *kernel, guint input, WfKernel *given)
{
  for (guint i = 0; group != NULL && i < group->len; i++)
    {
      WfOverride *row = group->pdata[i];

      if (row->input == input || !is_for (&row->fields, kernel))
        continue;
      row->matched = TRUE;
      wf_kernel_fill (given, &row->fields);
      for (WfField field = WF_FIELD_GPU; field < WF_N_FIELDS; field++)
        if (g_str_equal (given->name, row->fields.name) && wf_field_is_stated (field, &row->fields)
            && !wf_field_equal (field, given, &row->fields))
          row->overruled = TRUE;
    }
}

void
wf_overrides_apply (WfOverrides *self, WfKernel *kernel, guint input)
{
  g_autofree char *bare = NULL;
  WfKernel given;

  if (self->rows->len == 0)
    return;

  wf_kernel_init (&given);
  bare = wf_name_dup_parts (wf_kernel_get_title (kernel), 0);
  if (kernel->name != NULL && !g_str_equal (kernel->name, bare))
    gather (g_hash_table_lookup (self->by_name, kernel->name), kernel, input, &given);
  gather (g_hash_table_lookup (self->by_name, bare), kernel, input, &given);
  gather (self->globs, kernel, input, &given);

  if (kernel->arch == NULL)
    kernel->arch = given.arch;
  for (WfField field = WF_FIELD_GPU; field < WF_N_FIELDS; field++)
    if (wf_field_is_stated (field, &given))
      wf_field_copy (field, &given, kernel);
}

void
wf_overrides_warn (const WfOverrides *self, WfKernelList *list)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const WfOverride *row = &g_array_index (self->rows, WfOverride, i);
      const WfKernel *fields = &row->fields;
      g_autofree char *name = NULL;

      if (fields->name == NULL)
        {
          wf_kernel_list_warn (list, fields->file, fields->line,
                               "this row has neither registers nor a name, and is left out");
          continue;
        }
      name = wf_text_dup_line (fields->name, WF_SHOWN_NAME_CHARS);
      if (!row->matched)
        wf_kernel_list_warn (list, fields->file, fields->line,
                             "this row has no registers, and “%s” matches no kernel of another "
                             "input",
                             name);
      else if (row->overruled)
        wf_kernel_list_warn (list, fields->file, fields->line,
                             "an earlier row gives “%s” other values, and those are used", name);
    }
}
