#include "project/patch/wf-patch-plan.h"

#include "input/project/wf-site-launches.h"

WfLaunchList *
wf_patch_plan_dup_launches (const WfProject *project)
{
  g_autoptr (WfSiteIndex) index = wf_site_index_new (project->readings);
  WfLaunchList *all = wf_launch_list_new ();

  WF_FOREACH_PTR (const WfUnitReading, reading, project->readings)
    {
      g_autoptr (WfLaunchList) own = wf_site_index_dup_launches (index, reading, FALSE);

      for (guint i = 0; i < wf_launch_list_get_length (own); i++)
        wf_launch_list_add (all, wf_launch_list_get (own, i));
    }
  return all;
}

static void
clear_candidate (WfCandidate *candidate)
{
  g_ptr_array_unref (candidate->edits);
  g_ptr_array_unref (candidate->tried);
}

WfProposal *
wf_patch_plan_propose (const WfPatchPlan *self, const WfRow *row, char *text, char *snippet)
{
  const WfProposal proposal
      = { row, .place = wf_location_dup_text (wf_launch_get_place (row->launch)),
          .text = g_steal_pointer (&text), .snippet = g_steal_pointer (&snippet),
          .candidates = wf_array_new (sizeof (WfCandidate), (GDestroyNotify)clear_candidate) };

  g_array_append_val (self->proposals, proposal);
  return &g_array_index (self->proposals, WfProposal, self->proposals->len - 1);
}

static gboolean
reads (const WfUnitReading *reading, const char *file)
{
  return reading->included != NULL
         && g_strv_contains ((const char *const *)reading->own_files, file);
}

const WfUserCode *
wf_patch_plan_get_code (const WfPatchPlan *self, const WfLaunch *launch, const char *file)
{
  const WfUnitReading *found = NULL;

  WF_FOREACH_PTR (const WfUnitReading, reading, self->project->readings)
    if ((found == NULL || g_str_equal (reading->unit->label, launch->location.file))
        && reads (reading, file))
      found = reading;
  if (found == NULL || g_hash_table_contains (self->codes, found))
    return g_hash_table_lookup (self->codes, found);
  g_hash_table_insert (self->codes, (gpointer)found,
                       wf_user_code_new (found->unit, (const char *const *)found->own_files,
                                         self->project->options->progress, NULL));
  return g_hash_table_lookup (self->codes, found);
}

guint
wf_patch_plan_count_readers (const WfPatchPlan *self, const char *file)
{
  guint count = 0;

  WF_FOREACH_PTR (const WfUnitReading, reading, self->project->readings)
    count += reads (reading, file);
  return count;
}

gboolean
wf_patch_plan_may_be_shared (const WfPatchPlan *self, const char *file, gboolean is_for_host)
{
  gboolean has_unread = !self->is_whole;

  WF_FOREACH_PTR (const WfUnitReading, reading, self->project->readings)
    if (g_str_equal (reading->unit->path, file))
      return FALSE;
    else
      has_unread
          |= !reading->unit->is_in_project || (is_for_host && reading->unit->has_unread_neighbours);
  return has_unread;
}

WfProject *
wf_patch_plan_new_copy (const WfPatchPlan *self, GPtrArray *edits)
{
  WfProject *copy = wf_project_new_copy (self->project);

  for (guint i = 0; i < copy->readings->len; i++)
    {
      const WfUnitReading *reading = self->project->readings->pdata[i];
      gboolean is_edited = FALSE;

      for (gsize j = 0; reading->own_files[j] != NULL && reading->included != NULL; j++)
        is_edited |= wf_patch_edits_file (edits, reading->own_files[j]);
      if (is_edited)
        wf_project_edit (copy, i, edits);
    }
  return copy;
}
