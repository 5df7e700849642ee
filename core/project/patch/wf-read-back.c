#include "project/patch/wf-read-back.h"

#include "kernel/names/wf-name-key.h"

#define OTHER_LAUNCHES "in the patched copy, other launches changed too"

/* A launch, and what an edit made of it. */
typedef struct
{
  const WfLaunch *before, *after;
} Pair;

/* The hidden names of a copy are not those of its original. */
static char *
dup_key (const WfLaunch *launch)
{
  g_autofree char *name = wf_name_dup_stable (wf_launch_get_title (launch)),
                  *site = wf_location_dup_text (launch->site);

  return g_strjoin ("\n", name, launch->location.file, launch->build.arch, site, NULL);
}

/* NULL unless the two lists have the same kernels and sites. */
static GArray *
dup_pairs (const WfLaunchList *before, const WfLaunchList *after)
{
  g_autoptr (GHashTable) waiting
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  WF_FOREACH_LAUNCH (launch, after)
    {
      g_autofree char *key = dup_key (launch);

      if (!g_hash_table_contains (waiting, key))
        g_hash_table_insert (waiting, g_strdup (key), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (waiting, key), (gpointer)launch);
    }
  WF_FOREACH_LAUNCH (launch, before)
    {
      g_autofree char *key = dup_key (launch);
      GPtrArray *partners = g_hash_table_lookup (waiting, key);

      if (partners == NULL || partners->len == 0)
        return NULL;
      g_array_append_vals (pairs, (&(Pair){ launch, g_ptr_array_remove_index (partners, 0) }), 1);
    }
  return pairs->len == wf_launch_list_get_length (after) ? g_steal_pointer (&pairs) : NULL;
}

static gboolean
has_definition_of (const WfLaunch *launch, const WfProposal *proposal)
{
  g_autofree char *own = wf_launch_dup_definition (launch),
                  *other = wf_launch_dup_definition (proposal->row->launch);

  return g_str_equal (own, other);
}

static const WfProposal *
find_block_proposal (const WfPatchPlan *plan, const WfLaunch *launch)
{
  WF_FOREACH (const WfProposal, proposal, plan->proposals)
    if (proposal->block.x > 0 && wf_location_equal (proposal->row->launch->site, launch->site)
        && has_definition_of (launch, proposal))
      return proposal;
  return NULL;
}

static gboolean
is_launched_alike (const Pair *pair)
{
  return wf_shape_equal (wf_launch_config_get_block (&pair->before->config),
                         wf_launch_config_get_block (&pair->after->config))
         && wf_shape_equal (pair->before->config.grid_shape, pair->after->config.grid_shape)
         && pair->before->config.dynamic_smem == pair->after->config.dynamic_smem;
}

/* Whether it has the block that was proposed, and is proved to do the same work with it. A grid
 * that is decided at run time passes only if it @was_scaled. */
static gboolean
is_resized_safely (const Pair *pair, const WfProposal *proposal, gboolean was_scaled)
{
  const WfShape block = wf_launch_config_get_block (&pair->after->config),
                old_grid = pair->before->config.grid_shape, grid = pair->after->config.grid_shape;
  const WfSizeRule rule = wf_size_rule_for (pair->before);
  gboolean has_same_totals = (grid.x > 0) == (old_grid.x > 0) && (grid.x > 0 || was_scaled);

  for (int axis = 0; axis < 3; axis++)
    has_same_totals
        &= (gint64)wf_shape_get_side (block, axis) * wf_shape_get_side (grid, axis)
           == (gint64)wf_shape_get_side (rule.own, axis) * wf_shape_get_side (old_grid, axis);
  return proposal != NULL && wf_shape_equal (block, proposal->block) && has_same_totals
         && wf_size_rule_allows (&rule, block)
         && !(pair->before->build.facts & WF_FACT_ALONG_GRID_Y)
         && pair->before->config.cooperative != TRUE
         && pair->before->config.dynamic_smem == pair->after->config.dynamic_smem;
}

/* On the proposal's target if @launch is its own, and else on the architecture that it is built
 * for. */
static WfRow
evaluate (const WfPatchPlan *plan, const WfProposal *proposal, const Pair *pair,
          const WfLaunch *launch)
{
  return wf_row_evaluate (launch, plan->report->catalog,
                          proposal != NULL && pair->before == proposal->row->launch
                              ? proposal->row->target
                              : WF_NO_TARGET,
                          FALSE);
}

static const char *
check_cap (const WfPatchPlan *plan, const WfProposal *proposal, const Pair *pair)
{
  const WfRow before = evaluate (plan, proposal, pair, pair->before),
              after = evaluate (plan, proposal, pair, pair->after);
  const gboolean is_cure = !wf_row_launches (proposal->row);

  if (pair->before == proposal->row->launch && after.occupancy.blocks <= before.occupancy.blocks)
    return "compiled with it, the kernel gains no block";
  if (after.occupancy.blocks < before.occupancy.blocks
      || (!wf_row_knows_threads (&before) && after.demand.registers > before.demand.registers))
    return "compiled with it, another instance or launch of the kernel fares worse";
  if (wf_launch_get_spill_bytes (pair->after) > wf_launch_get_spill_bytes (pair->before)
      && !is_cure)
    return "compiled with it, the kernel spills more. Only a timing can show whether that pays";
  return NULL;
}

static const char *
check_pair (const WfPatchPlan *plan, const WfProposal *proposal, const WfCandidate *candidate,
            const Pair *pair)
{
  const WfProposal *own = find_block_proposal (plan, pair->before);
  const gboolean is_cap = proposal->block.x == 0;

  if (is_cap && has_definition_of (pair->before, proposal))
    return is_launched_alike (pair) ? check_cap (plan, proposal, pair) : OTHER_LAUNCHES;
  if (pair->before->build.checksum != pair->after->build.checksum)
    return "in the patched copy, the code of a kernel changed";
  if (own != proposal && (is_cap || candidate->is_at_site || is_launched_alike (pair)))
    return is_launched_alike (pair) ? NULL : OTHER_LAUNCHES;
  return is_resized_safely (pair, own, candidate->is_at_site)
             ? NULL
             : "in the patched copy, its launch is not one that the proof covers";
}

static void
describe_result (const WfPatchPlan *plan, WfProposal *proposal, const Pair *pair)
{
  const WfRow *before = proposal->row, after = evaluate (plan, proposal, pair, pair->after);
  g_autofree char *start = proposal->text, *spills = wf_launch_dup_spills (pair->after);
  GString *text = g_string_new (start);

  g_string_append_printf (text, ". Occupancy on %s ", after.target.arch->name);
  if (wf_row_launches (before) && before->occupancy.warps != after.occupancy.warps)
    g_string_append_printf (text, "goes from %s to ", WF_PERCENT (wf_row_get_percent (before)));
  else
    g_string_append (text, wf_row_launches (before) ? "stays at " : "is then ");
  g_string_append (text, WF_PERCENT (wf_row_get_percent (&after)));
  if (proposal->block.x == 0)
    g_string_append_printf (text, ", with %s. It spills %s",
                            WF_PLURAL (pair->after->build.registers, "register"),
                            wf_launch_spills (pair->after) ? spills : "nothing");
  proposal->text = g_string_free (text, FALSE);
}

const char *
wf_read_back_candidate (const WfPatchPlan *plan, const WfProject *copy, WfProposal *proposal,
                        const WfCandidate *candidate)
{
  g_autoptr (WfLaunchList) launches = wf_patch_plan_dup_launches (copy);
  g_autoptr (GArray) pairs = dup_pairs (plan->launches, launches);

  if (!wf_project_edits_compile (copy))
    return proposal->block.x > 0
               ? "the patched copy does not compile, as when a block or grid is not an integer"
               : "the patched copy does not compile";
  if (pairs == NULL)
    return OTHER_LAUNCHES;
  WF_FOREACH (const Pair, pair, pairs)
    {
      const char *reason = check_pair (plan, proposal, candidate, pair);

      if (reason != NULL)
        return reason;
    }
  WF_FOREACH (const Pair, pair, pairs)
    if (pair->before == proposal->row->launch)
      describe_result (plan, proposal, pair);
  return NULL;
}

const char *
wf_read_back_all (const WfPatchPlan *plan, const WfProject *copy)
{
  static const char reason[] = "it passed by itself, but not together with the other edits";
  g_autoptr (WfLaunchList) launches = wf_patch_plan_dup_launches (copy);
  g_autoptr (GArray) pairs = dup_pairs (plan->launches, launches);

  if (!wf_project_edits_compile (copy) || pairs == NULL)
    return reason;
  WF_FOREACH (const Pair, pair, pairs)
    {
      const WfProposal *own = find_block_proposal (plan, pair->before);
      const WfRow before = evaluate (plan, NULL, pair, pair->before),
                  after = evaluate (plan, NULL, pair, pair->after);

      if ((wf_row_launches (&before) && !wf_row_launches (&after))
          || (own != NULL && own->accepted != NULL
                  ? !is_resized_safely (pair, own, own->accepted->is_at_site)
                  : !is_launched_alike (pair)))
        return reason;
    }
  return NULL;
}
