#include "project/patch/wf-proposals.h"

#include "advice/wf-advice.h"
#include "advice/wf-builds.h"
#include "advice/wf-caps.h"
#include "hardware/wf-launch-error.h"
#include "kernel/wf-field.h"
#include "project/patch/wf-constant-uses.h"
#include "project/patch/wf-source-edits.h"

#include <string.h>

static void
add_candidate (const WfProposal *proposal, GPtrArray *edits, GPtrArray *tried, gboolean is_at_site)
{
  g_array_append_vals (
      proposal->candidates,
      (&(WfCandidate){ g_ptr_array_ref (edits), g_ptr_array_ref (tried), is_at_site }), 1);
}

/* A change at a site can only be seen in a launch whose block and grid are both constant. */
static gboolean
is_constant_site (const WfPatchPlan *plan, const WfLaunchSyntax *syntax)
{
  guint n_launches = 0;

  WF_FOREACH_LAUNCH (launch, plan->launches)
    {
      g_autofree char *file
          = launch->site.line >= syntax->first_line && launch->site.line <= syntax->last_line
                ? g_canonicalize_filename (launch->site.file, NULL)
                : NULL;

      if (g_strcmp0 (file, syntax->file) != 0)
        continue;
      if (launch->config.total_threads == WF_UNKNOWN)
        return FALSE;
      n_launches++;
    }
  return n_launches > 0;
}

static gboolean
may_change (const WfPatchPlan *plan, const WfUserCode *code, const GArray *launches,
            const WfConstant *constant)
{
  const char *file = constant->literal->source->path;
  g_autoptr (GPtrArray) reached = wf_constant_dup_launches (code, launches, constant);

  for (guint i = 0; reached != NULL && i < reached->len; i++)
    if (!is_constant_site (plan, reached->pdata[i]))
      return FALSE;
  return reached != NULL && wf_patch_plan_count_readers (plan, file) == 1
         && !wf_patch_plan_may_be_shared (plan, file, TRUE);
}

static void
try_constants (const WfPatchPlan *plan, const WfProposal *proposal, const WfUserCode *code,
               const WfLaunchSyntax *syntax)
{
  g_autoptr (GArray) launches = wf_launch_syntax_find_all (code);
  g_autoptr (GPtrArray) edits = wf_patch_new ();
  g_autoptr (GArray) constants = g_array_new (FALSE, FALSE, sizeof (WfConstant));

  if (!wf_edit_constants (edits, code, syntax,
                          wf_launch_config_get_block (&proposal->row->launch->config),
                          proposal->block, constants))
    return;
  WF_FOREACH (const WfConstant, constant, constants)
    if (!may_change (plan, code, launches, constant))
      return;
  add_candidate (proposal, edits, edits, FALSE);
}

/* Returns why the site itself cannot be edited, or NULL. */
static const char *
try_site (const WfPatchPlan *plan, const WfProposal *proposal, const WfUserCode *code,
          const WfLaunchSyntax *syntax)
{
  const WfLaunch *launch = proposal->row->launch;
  const WfShape before = wf_launch_config_get_block (&launch->config), after = proposal->block;
  const WfDimensions scaled = { after, .rule = WF_GRID_DIVIDED };
  g_autoptr (GPtrArray) edits = wf_patch_new (), tried = wf_patch_new ();

  if (launch->config.grid_shape.x == 0
      && (before.y != after.y || before.z != after.z
          || (launch->build.facts & WF_FACT_ALONG_GRID_Y)))
    return "its grid is decided at run time, and more blocks along y or z might exceed the limit "
           "of 65,535";
  if (launch->config.grid_shape.x == 0 && before.x % after.x != 0)
    return "its grid is decided at run time, so no grid of these blocks is sure to have the same "
           "total of threads";
  if (!wf_edit_site (edits, code, syntax, before, &scaled, FALSE)
      || !wf_edit_site (tried, code, syntax, before, &scaled, TRUE))
    return WF_CANNOT_SCALE;
  if (wf_patch_plan_edits_shared_header (plan, edits))
    return WF_SHARED_HEADER;
  add_candidate (proposal, edits, tried, TRUE);
  return NULL;
}

static const char *
find_block_edits (const WfPatchPlan *plan, const WfProposal *proposal)
{
  const WfUserCode *code;
  WfLaunchSyntax site;
  const char *obstacle = wf_patch_plan_find_site (plan, proposal->row->launch, &code, &site);

  if (obstacle != NULL)
    return obstacle;
  try_constants (plan, proposal, code, &site);
  return try_site (plan, proposal, code, &site);
}

static char *
dup_block_snippet (WfShape block)
{
  g_autofree char *sides = g_strdup_printf (block.z > 1   ? "%d, %d, %d"
                                            : block.y > 1 ? "%d, %d"
                                                          : "%d",
                                            block.x, block.y, block.z);

  return g_strdup_printf (
      "dim3 block(%s); // With a grid of the same total of threads along each axis.", sides);
}

/* Where the grid is decided at run time, the advice only names blocks that divide the kernel's own.
 * A larger one cannot be patched in, but is worth a snippet if it fits more warps. */
static WfShape
find_better_block (const WfRow *row, WfShape advised)
{
  WfLaunch open = *row->launch;
  WfShape best;

  if (open.config.grid_shape.x > 0
      || !wf_shape_equal (advised, wf_launch_config_get_block (&open.config)))
    return advised;
  wf_field_clear (WF_FIELD_THREADS, &open);
  best = wf_recommend (&row->target, &open, row->opt_in).block;
  return best.x > 0
                 && wf_row_at (row, (int)wf_shape_get_volume (best)).occupancy.warps
                        > row->occupancy.warps
             ? best
             : advised;
}

/* @rows are all the launches of one site, on every target. */
static void
propose_block (const WfPatchPlan *plan, const GPtrArray *rows)
{
  const WfRow *row = rows->pdata[0];
  const WfShape own = wf_launch_config_get_block (&row->launch->config);
  const WfShape safe = wf_rows_find_safe_block ((const WfRow *const *)rows->pdata, rows->len);
  const WfShape block = find_better_block (row, safe.x > 0 ? safe : row->recommendation.block);
  g_autofree char *from = g_strconcat (" in place of ", wf_shape_format_short (own).text, NULL);
  WfProposal *proposal;
  gboolean has_one_block = TRUE;

  if (!wf_size_basis_is_chosen (row->recommendation.basis) || wf_shape_equal (block, own))
    return;
  WF_FOREACH_PTR (const WfRow, other, rows)
    has_one_block &= wf_shape_equal (wf_launch_config_get_block (&other->launch->config), own);
  proposal = wf_patch_plan_propose (plan, row,
                                    g_strdup_printf ("%s at %s threads%s", wf_row_get_label (row),
                                                     wf_shape_format_short (block).text,
                                                     own.x > 0 ? from : ""),
                                    dup_block_snippet (block));
  proposal->block = block;
  proposal->reason = own.x <= 0 ? "its block is decided at run time"
                     : safe.x == 0 || !has_one_block
                         ? "the site has other launches, which need other blocks"
                         : find_block_edits (plan, proposal);
}

static guint
hash_site (gconstpointer key)
{
  const WfLaunch *launch = key;

  return g_direct_hash (launch->site.file) * 31 + (guint)launch->site.line;
}

/* One line may launch several kernels. The instances of a template share their site. */
static gboolean
have_one_site (gconstpointer first, gconstpointer second)
{
  const WfLaunch *a = first, *b = second;
  g_autofree char *one = wf_launch_dup_definition (a), *other = wf_launch_dup_definition (b);

  return wf_location_equal (a->site, b->site) && g_str_equal (one, other);
}

void
wf_propose_blocks (const WfPatchPlan *plan)
{
  g_autoptr (GHashTable) sites = wf_multimap_new (hash_site, have_one_site);

  WF_FOREACH (const WfRow, row, plan->report->rows)
    if (row->evaluated && row->launch->site.line > 0)
      wf_multimap_add (sites, row->launch, row);
  WF_FOREACH (const WfRow, row, plan->report->rows)
    {
      const GPtrArray *rows = g_hash_table_lookup (sites, row->launch);

      if (rows != NULL && rows->pdata[0] == row)
        propose_block (plan, rows);
    }
}

static const char *
find_cap_edits (const WfPatchPlan *plan, WfProposal *proposal)
{
  g_autoptr (GPtrArray) edits = wf_patch_new ();
  const char *obstacle = wf_patch_plan_edit_bound (plan, proposal->row->launch, proposal->snippet,
                                                   FALSE, edits, &proposal->place);

  if (obstacle == NULL && wf_patch_plan_edits_shared_header (plan, edits))
    return WF_SHARED_HEADER;
  if (obstacle == NULL
      && proposal->row->demand.threads < proposal->row->target.arch->max_threads_per_block)
    obstacle = wf_patch_plan_find_unread_launch (plan, proposal->row->launch);
  if (obstacle == NULL)
    add_candidate (proposal, edits, edits, FALSE);
  return obstacle;
}

static void
propose_failure (const WfPatchPlan *plan, const WfRow *row)
{
  g_autoptr (GArray) advice = wf_advice_list_new_of (row, 1U << WF_RULE_CANNOT_LAUNCH);
  const WfFinding *finding = &g_array_index (advice, WfFinding, 0);
  g_autofree char *text
      = g_strdup_printf ("%s cannot launch. %s", wf_row_get_label (row), finding->text);

  text[strlen (text) - g_str_has_suffix (text, ".")] = '\0';
  wf_patch_plan_propose (plan, row, g_steal_pointer (&text), g_strdup (finding->code))->reason
      = "no block or launch bound is proved to cure that";
}

/* Returns whether it did. */
static gboolean
propose_cap (const WfPatchPlan *plan, const WfRow *row)
{
  const int needed = row->occupancy.error == WF_LAUNCH_REGISTERS_PER_BLOCK
                         ? wf_bounds_get_register_cap (row->target.arch, row->demand.threads, 1)
                         : 0;
  g_autofree char *code = wf_cap_dup_code (row, needed > 0 ? wf_cap_find (row, needed, 1)
                                                : wf_row_launches (row) ? wf_cap_find_next (row)
                                                                        : (WfRegisterCap){ 0 });
  WfProposal *proposal;

  if (code == NULL)
    {
      if (wf_row_launches (row))
        return FALSE;
      propose_failure (plan, row);
      return TRUE;
    }
  proposal = wf_patch_plan_propose (
      plan, row,
      g_strdup_printf ("%s on %s%s", code, wf_row_get_label (row),
                       needed > 0 ? ", which cannot launch without it" : ""),
      g_strdup (code));
  proposal->reason = find_cap_edits (plan, proposal);
  return TRUE;
}

void
wf_propose_caps (const WfPatchPlan *plan)
{
  g_autoptr (GHashTable) done = g_hash_table_new (NULL, NULL);

  WF_FOREACH (const WfProposal, proposal, plan->proposals)
    if (proposal->accepted != NULL)
      g_hash_table_add (done, (gpointer)proposal->row->family);
  /* A definition has one cap, and a launch that fails has the first claim to it. */
  for (int launches = FALSE; launches <= TRUE; launches++)
    WF_FOREACH (const WfRow, row, plan->report->rows)
      if (row->evaluated && row->launch->site.line > 0 && wf_row_knows_threads (row)
          && wf_row_launches (row) == launches && !g_hash_table_contains (done, row->family)
          && propose_cap (plan, row))
        g_hash_table_add (done, (gpointer)row->family);
}
