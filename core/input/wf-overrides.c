#include "input/wf-overrides.h"

#include "base/wf-limits.h"
#include "kernel/wf-fields.h"

/* A row that states an architecture is for that architecture's code only. */
static gboolean
is_for (const WfLaunch *row, const WfLaunch *launch)
{
  WfCode wanted, built;

  return row->build.arch == NULL || launch->build.arch == NULL
         || !wf_code_parse (row->build.arch, &wanted) || !wf_code_parse (launch->build.arch, &built)
         || wanted.cc == built.cc;
}

static WfFields
get_given_fields (void)
{
  return wf_fields_with_role (WF_ROLES_FIGURES) | WF_FIELD_BIT (WF_FIELD_GPU);
}

/* Adds to @given what the rows with these @numbers say about @launch. */
static void
gather (GArray *rows, const GArray *numbers, const WfLaunch *launch, guint input, WfLaunch *given)
{
  for (guint i = 0; i < numbers->len; i++)
    {
      WfOverride *row = &g_array_index (rows, WfOverride, g_array_index (numbers, guint, i));

      if (row->input == input || !is_for (&row->fields, launch))
        continue;
      if (!row->matched)
        row->stated = wf_fields_find_stated (wf_fields_with_role (WF_ROLES_TYPED), &row->fields);
      row->matched = TRUE;
      wf_fields_fill (row->stated, &row->fields, given);
      if (given->build.name == row->fields.build.name
          && wf_fields_find_conflicts (row->stated & get_given_fields (), given, &row->fields) != 0)
        row->overruled = TRUE;
    }
}

void
wf_overrides_apply (GArray *rows, WfPatterns *names, WfLaunch *launch, guint input)
{
  WfLaunch given;

  if (rows->len == 0)
    return;

  wf_launch_init (&given);
  gather (rows, wf_patterns_match (names, launch), launch, input, &given);
  if (launch->build.arch == NULL)
    launch->build.arch = given.build.arch;
  if (given.config.threads != WF_UNKNOWN && given.config.threads != launch->config.threads)
    launch->block_origin = NULL;
  wf_fields_overlay (wf_fields_find_stated (get_given_fields (), &given), &given, launch);
}

void
wf_overrides_warn (const GArray *rows, WfLaunchList *list)
{
  WF_FOREACH (const WfOverride, row, rows)
    {
      const WfLaunch *fields = &row->fields;
      g_autofree char *name = NULL;

      if (fields->build.name == NULL)
        {
          wf_launch_list_miss (list, fields->location.file, fields->location.line,
                               "this row has neither registers nor a name, and is left out");
          continue;
        }
      name = wf_text_dup_line (fields->build.name, WF_SHOWN_NAME_CHARS);
      if (!row->matched)
        wf_launch_list_warn (list, fields->location.file, fields->location.line,
                             "this row has no registers, and “%s” matches no kernel of another "
                             "input",
                             name);
      else if (row->overruled)
        wf_launch_list_warn (list, fields->location.file, fields->location.line,
                             "an earlier row gives “%s” other values, and those are used", name);
    }
}
