/* The edits of the current kernel: what-ifs, and the calculator's own figures. */

#include "advice/wf-builds.h"
#include "document/wf-document-private.h"

/* Each launch gets a what-if of its own, and finding one takes linear time. */
#define MAX_VOUCHED_LAUNCHES 1024

/* Sets @fields of @real to @values, as a what-if. If @values is NULL, it restores their real
 * values. */
static void
change_what_if (WfDocument *self, const WfLaunch *real, WfFields fields, const WfLaunch *values,
                gboolean is_typed)
{
  g_autoptr (WfWhatIf) what_if
      = wf_what_ifs_steal (self->what_ifs, self->shown->input.launches, real);
  const WfRow *row = real == wf_document_get_real_row (self)->launch
                         ? wf_document_get_real_row (self)
                         : wf_evaluation_find_row (self->shown, what_if);

  if (values == NULL)
    what_if->fields &= ~fields;
  if (fields & WF_FIELD_BIT (WF_FIELD_THREADS))
    what_if->is_typed = is_typed;
  wf_what_if_add (what_if, values != NULL ? fields : 0, values, real);
  if (row != NULL)
    wf_item_set_what_if (wf_document_ensure_item (self, row->kernel), row, what_if);
  if (what_if->fields != 0)
    g_ptr_array_add (self->what_ifs, g_steal_pointer (&what_if));
}

static void
try_values (WfDocument *self, WfFields fields, const WfLaunch *values, gboolean is_typed)
{
  change_what_if (self, wf_document_get_real_row (self)->launch, fields, values, is_typed);
  wf_document_finish_edit (self);
}

void
wf_document_edit (WfDocument *self, const WfLaunch *launch)
{
  const WfFields fields = wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES),
                                             wf_document_get_row (self)->launch, launch);

  if (fields == 0)
    return;
  if (wf_document_get_source (self) == NULL)
    {
      wf_fields_copy (fields, launch, wf_launch_list_get (self->calculator, 0));
      wf_document_evaluate_again (self);
    }
  else
    try_values (self, fields, launch, FALSE);
}

void
wf_document_state_threads (WfDocument *self, const WfLaunch *launch)
{
  if (wf_document_get_source (self) == NULL)
    wf_document_edit (self, launch);
  else
    try_values (self, WF_FIELD_BIT (WF_FIELD_THREADS), launch, TRUE);
}

void
wf_document_vouch (WfDocument *self, gboolean works_at_any_size)
{
  g_autoptr (GPtrArray) builds
      = wf_builds_new (self->shown->input.launches, wf_document_get_real_row (self)->launch);

  for (guint i = 0; i < MIN (builds->len, MAX_VOUCHED_LAUNCHES); i++)
    {
      const WfLaunch *real = builds->pdata[i];
      WfLaunch values = *real;

      if (works_at_any_size || real->config.any_size == TRUE)
        values.config.any_size = works_at_any_size;
      change_what_if (self, real, WF_FIELD_BIT (WF_FIELD_ANY_SIZE), &values, FALSE);
    }
  wf_document_finish_edit (self);
}

void
wf_document_move (WfDocument *self, WfAxis axis, int value)
{
  const WfLaunch moved = wf_item_get_moved_launch (self->current, axis, value);

  wf_document_edit (self, &moved);
}

void
wf_document_reset (WfDocument *self, WfFields fields)
{
  if ((wf_item_get_changed_fields (self->current) & fields) != 0)
    try_values (self, fields, NULL, FALSE);
}
