#include "project/patch/wf-patch-plan.h"

#include "base/wf-error.h"
#include "base/wf-output.h"
#include "input/project/wf-site-launches.h"
#include "kernel/names/wf-demangle.h"
#include "project/patch/wf-source-edits.h"
#include "project/source/wf-kernel-syntax.h"
#include "project/tree/wf-tree-copy.h"
#include "project/wf-own-files.h"

#include <string.h>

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
clear_proposal (WfProposal *proposal)
{
  g_free (proposal->place);
  g_free (proposal->text);
  g_free (proposal->snippet);
  g_array_unref (proposal->candidates);
}

static void
free_code (WfUserCode *code)
{
  if (code != NULL)
    wf_user_code_free (code);
}

gboolean
wf_patch_plan_read (WfPatchPlan *self, const WfLaunchList *read, const WfReadOptions *options,
                    GError **error)
{
  g_autoptr (GPtrArray) units = g_ptr_array_new ();

  WF_FOREACH_PTR (WfTranslationUnit, unit, wf_launch_list_get_units (read))
    if (!g_str_has_suffix (unit->path, ".ptx"))
      g_ptr_array_add (units, unit);
  if (units->len == 0)
    return wf_refuse (error, WF_NEEDS_SOURCE);
  *self = (WfPatchPlan){
    wf_project_read (units, options, NULL, error), .is_whole = options->build_target == NULL,
    .proposals = wf_array_new (sizeof (WfProposal), (GDestroyNotify)clear_proposal),
    .codes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)free_code), .prefix = ""
  };
  if (self->project == NULL)
    return FALSE;
  self->launches = wf_patch_plan_dup_launches (self->project);
  for (guint i = 0; i < wf_launch_list_get_n_warnings (read); i++)
    self->is_whole &= wf_launch_list_get_warning (read, i)->kind != WF_WARNING_GAP;
  return TRUE;
}

void
wf_patch_plan_clear (WfPatchPlan *self)
{
  g_clear_pointer (&self->proposals, g_array_unref);
  g_clear_pointer (&self->codes, g_hash_table_unref);
  g_clear_pointer (&self->report, wf_report_unref);
  g_clear_pointer (&self->launches, wf_launch_list_unref);
  g_clear_pointer (&self->project, wf_project_free);
}

char *
wf_patch_plan_dup_place (const WfPatchPlan *self, const char *file, int line)
{
  g_autofree char *path = wf_text_dup_unmoved (file, self->prefix);
  g_autofree char *shown
      = self->folder != NULL && wf_path_is_under (path, self->folder)
            ? wf_text_dup_line (path + strlen (self->folder) + 1, G_MAXINT)
            : wf_path_dup_shown (path, self->folder != NULL
                                           || self->project->options->shows_absolute_paths);

  return wf_location_dup_text ((WfLocation){ shown, line });
}

gboolean
wf_patch_plan_may_edit (const WfPatchPlan *self, const char *file)
{
  g_autofree char *real = wf_output_dup_real_path (file);

  return wf_path_is_under (file, self->prefix) && wf_path_is_under (real, self->prefix)
         && g_file_test (file + strlen (self->prefix), G_FILE_TEST_EXISTS);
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
wf_patch_plan_read_code (const WfPatchPlan *self, const WfUnitReading *reading)
{
  if (!g_hash_table_contains (self->codes, reading))
    g_hash_table_insert (self->codes, (gpointer)reading,
                         wf_user_code_new (reading->unit, (const char *const *)reading->own_files,
                                           self->project->options->progress, NULL));
  return g_hash_table_lookup (self->codes, reading);
}

const WfUserCode *
wf_patch_plan_get_code (const WfPatchPlan *self, const WfLaunch *launch, const char *file)
{
  const WfUnitReading *found = NULL;

  WF_FOREACH_PTR (const WfUnitReading, reading, self->project->readings)
    if ((found == NULL || g_str_equal (reading->unit->label, launch->location.file))
        && reads (reading, file))
      found = reading;
  return found != NULL ? wf_patch_plan_read_code (self, found) : NULL;
}

const char *
wf_patch_plan_find_site (const WfPatchPlan *self, const WfLaunch *launch,
                         const WfUserCode **out_code, WfLaunchSyntax *out_site)
{
  g_autofree char *file = g_canonicalize_filename (launch->site.file, NULL);
  const WfUserCode *code = *out_code = wf_patch_plan_get_code (self, launch, file);
  g_autoptr (GArray) launches = code != NULL ? wf_launch_syntax_find_all (code) : NULL;
  guint n_found = 0;

  if (code == NULL)
    return "it is launched from a header of the toolkit or the system";
  WF_FOREACH (const WfLaunchSyntax, syntax, launches)
    if (wf_launch_syntax_is_at (syntax, file, launch->site.line)
        && wf_launch_syntax_names (syntax, code, launch->build.name) && n_found++ == 0)
      *out_site = *syntax;
  if (n_found == 0)
    return "the site does not name it, so it may launch other kernels too";
  return n_found > 1 ? "that line launches it more than once" : NULL;
}

const char *
wf_patch_plan_edit_bound (const WfPatchPlan *self, const WfLaunch *launch, const char *attribute,
                          gboolean spills_to_shared, GPtrArray *edits, char **place)
{
  g_autofree char *file = g_canonicalize_filename (launch->location.file, NULL);
  g_autofree char *name = wf_name_dup_parts (wf_launch_get_title (launch), 0);
  const WfUserCode *code = wf_patch_plan_get_code (self, launch, file);
  const WfSourceToken *token = NULL;
  const gboolean is_edited
      = code != NULL && wf_edit_bound (edits, code, name, attribute, &token)
        && (!spills_to_shared
            || wf_edit_body_start (edits, code, name, WF_SMEM_SPILLING_STATEMENT));

  if (token == NULL)
    return "its definition is not in your files, or is one of several of that name";
  g_free (*place);
  *place = wf_patch_plan_dup_place (self, token->source->path, token->line);
  return is_edited ? NULL : "a macro writes its definition";
}

/* Another file can launch a kernel that is not static. It is taken not to if the kernel's own file
 * has main() and is the only one to name it. */
static gboolean
is_private (const WfUserCode *code, const WfLaunch *launch)
{
  g_autofree char *name = wf_name_dup_parts (wf_launch_get_title (launch), 0);
  const WfSourceText *home = NULL;

  WF_FOREACH (const int, index, wf_tokens_find (code, "main"))
    if (wf_token_at (code, *index)->parent < 0 && wf_token_reads (code, *index + 1, "("))
      home = wf_token_at (code, *index)->use->source;
  WF_FOREACH (const int, index, wf_tokens_find (code, name))
    if (wf_kernel_syntax_find_in_head (code, *index, " static ") >= 0
        && wf_kernel_syntax_find_in_head (code, *index, " __global__ ") >= 0)
      return TRUE;
    else if (wf_token_at (code, *index)->use->source != home)
      home = NULL;
  return home != NULL || strstr (launch->build.name, "_GLOBAL__N_") != NULL;
}

const char *
wf_patch_plan_find_unread_launch (const WfPatchPlan *self, const WfLaunch *launch)
{
  g_autofree char *file = g_canonicalize_filename (launch->location.file, NULL);
  const WfUserCode *code = wf_patch_plan_get_code (self, launch, file);

  if (!self->is_whole)
    return "a part of the project was not read, and may launch it with a larger block";
  WF_FOREACH_PTR (const WfUnitReading, reading, self->project->readings)
    if (!reading->unit->is_in_project && (code == NULL || !is_private (code, launch)))
      return "other files may launch it with a larger block. Give the whole project, or make the "
             "kernel static";
  return NULL;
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

gboolean
wf_patch_plan_edits_shared_header (const WfPatchPlan *self, const GPtrArray *edits)
{
  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (wf_patch_plan_may_be_shared (self, edit->file, FALSE))
      return TRUE;
  return FALSE;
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
