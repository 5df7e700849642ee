/* Each candidate is compiled by itself, so that a failure has one cause. Then all that passed are
 * compiled together, exactly as they are offered. */

#include "project/patch/wf-source-patch.h"

#include "base/wf-error.h"
#include "project/patch/wf-proposals.h"
#include "project/patch/wf-read-back.h"

#define STEP "Checking edits"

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

static void
clear_plan (WfPatchPlan *plan)
{
  g_array_unref (plan->proposals);
  g_hash_table_unref (plan->codes);
  g_clear_pointer (&plan->report, wf_report_unref);
  g_clear_pointer (&plan->launches, wf_launch_list_unref);
  g_clear_pointer (&plan->project, wf_project_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfPatchPlan, clear_plan)

static GPtrArray *
new_copies (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)wf_project_free);
}

/* Tries the candidate number @turn of each proposal from @first on that has none accepted yet. */
static gboolean
try_candidates (const WfPatchPlan *plan, guint first, guint turn, GError **error)
{
  g_autoptr (GPtrArray) copies = new_copies (), waiting = g_ptr_array_new ();

  for (guint i = first; i < plan->proposals->len; i++)
    {
      WfProposal *proposal = &g_array_index (plan->proposals, WfProposal, i);

      if (proposal->accepted != NULL || turn >= proposal->candidates->len)
        continue;
      g_ptr_array_add (waiting, proposal);
      g_ptr_array_add (copies,
                       wf_patch_plan_new_copy (
                           plan, g_array_index (proposal->candidates, WfCandidate, turn).tried));
    }
  if (!wf_projects_compile (copies, STEP, error))
    return FALSE;
  for (guint i = 0; i < waiting->len; i++)
    {
      WfProposal *proposal = waiting->pdata[i];
      const WfCandidate *candidate = &g_array_index (proposal->candidates, WfCandidate, turn);

      proposal->reason = wf_read_back_candidate (plan, copies->pdata[i], proposal, candidate);
      proposal->accepted = proposal->reason == NULL ? candidate : NULL;
    }
  return TRUE;
}

/* Fills @edits with those of the accepted candidates. */
static gboolean
try_together (const WfPatchPlan *plan, GPtrArray *edits, GError **error)
{
  g_autoptr (GPtrArray) copies = new_copies ();
  const char *reason = NULL;

  WF_FOREACH (const WfProposal, proposal, plan->proposals)
    for (guint i = 0; proposal->accepted != NULL && i < proposal->accepted->edits->len; i++)
      {
        const WfEdit *edit = proposal->accepted->edits->pdata[i];

        if (!wf_patch_replace (edits, edit->file, edit->offset, edit->length, edit->code->str))
          reason = "two of the edits change the same text";
      }
  g_ptr_array_add (copies, wf_patch_plan_new_copy (plan, edits));
  if (!wf_projects_compile (copies, STEP, error))
    return FALSE;
  reason = reason != NULL ? reason : wf_read_back_all (plan, copies->pdata[0]);
  WF_FOREACH (WfProposal, proposal, plan->proposals)
    if (reason != NULL && proposal->accepted != NULL)
      proposal->reason = reason;
  if (reason != NULL)
    g_ptr_array_set_size (edits, 0);
  return TRUE;
}

/* Only the user's word is taken over from the other inputs. */
static void
copy_vouching (const WfLaunchList *from, WfLaunchList *to)
{
  g_autoptr (GHashTable) vouched = g_hash_table_new (g_str_hash, g_str_equal);

  WF_FOREACH_LAUNCH (launch, from)
    if (launch->config.any_size != WF_UNKNOWN)
      g_hash_table_insert (vouched, (gpointer)wf_launch_get_title (launch), (gpointer)launch);
  for (guint i = 0; i < wf_launch_list_get_length (to); i++)
    {
      const WfLaunch *launch
          = g_hash_table_lookup (vouched, wf_launch_get_title (wf_launch_list_get (to, i)));

      if (launch != NULL)
        wf_launch_list_get (to, i)->config.any_size = launch->config.any_size;
    }
}

static gboolean
start_plan (WfPatchPlan *plan, const WfReport *report, const WfReportOptions *report_options,
            const WfReadOptions *read_options, GError **error)
{
  g_autoptr (GPtrArray) units = g_ptr_array_new ();

  WF_FOREACH_PTR (WfTranslationUnit, unit, wf_launch_list_get_units (report->launches))
    if (!g_str_has_suffix (unit->path, ".ptx"))
      g_ptr_array_add (units, unit);
  if (units->len == 0)
    return wf_refuse (error,
                      "a patch needs the source: give a .cu file or a compile_commands.json");
  plan->project = wf_project_read (units, read_options, error);
  if (plan->project == NULL)
    return FALSE;
  plan->launches = wf_patch_plan_dup_launches (plan->project);
  copy_vouching (report->launches, plan->launches);
  plan->report = wf_report_new (plan->launches, report->catalog, report_options);
  plan->is_whole = read_options->build_target == NULL;
  WF_FOREACH (const WfWarning, warning, report->warnings)
    plan->is_whole &= warning->kind != WF_WARNING_GAP;
  return TRUE;
}

static void
clear_item (WfPatchItem *item)
{
  g_free (item->place);
  g_free (item->text);
  g_free (item->reason);
  g_free (item->snippet);
}

static void
keep_text (const WfSourcePatch *self, const WfPatchPlan *plan, const char *file)
{
  GHashTableIter each;
  gpointer code;

  for (g_hash_table_iter_init (&each, plan->codes); g_hash_table_iter_next (&each, NULL, &code);)
    {
      const WfSourceText *source
          = code != NULL ? g_hash_table_lookup (((const WfUserCode *)code)->sources, file) : NULL;

      if (source != NULL && !g_hash_table_contains (self->texts, file))
        g_hash_table_insert (self->texts, g_strdup (file), g_strdup (source->bytes));
    }
}

WfSourcePatch *
wf_source_patch_new (const WfReport *report, const WfReportOptions *report_options,
                     const WfReadOptions *read_options, GError **error)
{
  g_auto (WfPatchPlan) plan
      = { .proposals = wf_array_new (sizeof (WfProposal), (GDestroyNotify)clear_proposal),
          .codes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)free_code) };
  g_autoptr (WfSourcePatch) self = g_new (WfSourcePatch, 1);
  guint n_blocks;

  *self = (WfSourcePatch){ wf_patch_new (),
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                           wf_array_new (sizeof (WfPatchItem), (GDestroyNotify)clear_item) };
  if (!start_plan (&plan, report, report_options, read_options, error))
    return NULL;
  wf_propose_blocks (&plan);
  n_blocks = plan.proposals->len;
  if (!try_candidates (&plan, 0, 0, error) || !try_candidates (&plan, 0, 1, error))
    return NULL;
  wf_propose_caps (&plan);
  if (!try_candidates (&plan, n_blocks, 0, error) || !try_together (&plan, self->edits, error)
      || !wf_progress_check (read_options->progress, error))
    return NULL;

  WF_FOREACH_PTR (const WfEdit, edit, self->edits)
    keep_text (self, &plan, edit->file);
  WF_FOREACH (const WfProposal, proposal, plan.proposals)
    g_array_append_vals (
        self->items,
        (&(WfPatchItem){ g_strdup (proposal->place), g_strdup (proposal->text),
                         g_strdup (proposal->reason),
                         proposal->reason != NULL ? g_strdup (proposal->snippet) : NULL }),
        1);
  return g_steal_pointer (&self);
}

void
wf_source_patch_free (WfSourcePatch *self)
{
  g_ptr_array_unref (self->edits);
  g_hash_table_unref (self->texts);
  g_array_unref (self->items);
  g_free (self);
}
