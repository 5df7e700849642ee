/* What is wrong with a launch. */

#include "advice/wf-problems.h"
#include "advice/wf-steps.h"
#include "model/wf-launch-error.h"

#define BIT(rule) (1U << (rule))

guint
wf_row_get_problems (const WfRow *row)
{
  guint problems = 0;

  if (row->judged && row->occupancy.blocks == 0)
    problems |= BIT (WF_RULE_CANNOT_LAUNCH);
  if (row->fit > WF_FIT_NEEDS_PTX)
    problems |= BIT (WF_RULE_CANNOT_LOAD);
  if (wf_use_spills (row->use))
    problems |= BIT (WF_RULE_SPILLS);
  if (row->use->build.messages != NULL)
    problems |= BIT (WF_RULE_COMPILER);
  if (wf_row_launches (row))
    {
      const gint64 grid_blocks = wf_row_get_grid (row).blocks;

      if (wf_demand_needs_opt_in (row->target.arch, &row->demand)
          && wf_demand_get_shared (&row->demand) > row->demand.static_smem)
        problems |= BIT (WF_RULE_NEEDS_OPT_IN);
      if (row->demand.threads % WF_WARP_SIZE != 0)
        problems |= BIT (WF_RULE_PARTIAL_WARP);
      if (grid_blocks != WF_UNKNOWN && grid_blocks < row->target.sm_count)
        problems |= BIT (WF_RULE_IDLE_SMS);
    }
  return problems;
}

gboolean
wf_row_has_error (const WfRow *row)
{
  const guint problems = wf_row_get_problems (row);

  for (WfRule rule = 0; rule < WF_N_PROBLEMS; rule++)
    if ((problems & BIT (rule)) && wf_rule_get_severity (rule) == WF_FINDING_ERROR)
      return TRUE;
  return FALSE;
}

/* Changes @use so that the row's cause goes away, and says how; NULL where a smaller block,
 * which the cause's own text names, is the whole fix. */
static char *
dup_fix (const WfRow *row, WfUse *use)
{
  const WfArch *arch = row->target.arch;
  const WfDemand *demand = &row->demand;

  switch (row->occupancy.error)
    {
    case WF_LAUNCH_REGISTERS_PER_THREAD:
      use->build.registers = arch->max_registers_per_thread;
      return g_strdup_printf ("Compile the kernel for %s.", arch->name);
    case WF_LAUNCH_STATIC_SHARED:
      use->launch.dynamic_smem = MIN ((gint64)demand->dynamic_smem + demand->static_smem, G_MAXINT);
      use->build.static_smem = 0;
      return g_strdup (use->launch.dynamic_smem <= arch->optin_max_shared_per_block
                           ? "Make it dynamic (extern __shared__) and opt in."
                           : "Use less of it.");
    case WF_LAUNCH_BARRIERS:
      use->build.barriers = WF_MAX_BARRIERS;
      return g_strdup ("Number the barriers from 0, without gaps.");
    case WF_LAUNCH_CARVEOUT:
      use->launch.carveout_bytes = WF_UNKNOWN;
      return g_strdup ("Leave the carve-out to the driver.");
    case WF_LAUNCH_NO_CLUSTERS:
      use->launch.cluster = WF_UNKNOWN;
      return g_strdup ("Launch without clusters.");
    case WF_LAUNCH_CLUSTER_SIZE:
      use->launch.cluster = arch->max_cluster_portable;
      return g_strdup_printf ("Clusters of up to %d are portable.", arch->max_cluster_portable);
    case WF_LAUNCH_SHAPE:
      use->launch.block_shape = (WfShape){ 0 };
      return g_strdup ("Make x the block's long side.");
    case WF_LAUNCH_SHARED:
      wf_use_move (use, demand->threads, WF_AXIS_SHARED, arch->optin_max_shared_per_block);
      return g_strdup_printf (
          "Use %s less%s.",
          WF_PLURAL (wf_demand_get_shared (demand) - arch->optin_max_shared_per_block, "byte"),
          row->use->launch.threads == WF_UNKNOWN && demand->smem_per_thread > 0 ? " at least" : "");
    default:
      return NULL;
    }
}

static void
add_cannot_launch (GArray *list, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  const int largest = wf_demand_find_largest_block (arch, &row->demand);
  g_autofree char *cause = wf_launch_error_dup_text (arch, &row->demand);
  WfUse fixed = *row->use;
  g_autofree char *fix = dup_fix (row, &fixed);
  const int cap = row->occupancy.error == WF_LAUNCH_REGISTERS_PER_BLOCK
                      ? wf_bounds_get_register_cap (arch, row->demand.threads, 1)
                      : 0;
  WfFinding *finding;

  if (cap > 0)
    fix = g_strdup_printf ("To keep %d threads, cap registers at %d with these launch bounds.",
                           row->demand.threads, cap);
  finding = wf_finding_add (list, row, WF_RULE_CANNOT_LAUNCH, "%s%s%s", cause,
                            fix != NULL ? " " : "", fix != NULL ? fix : "");
  if (cap > 0)
    finding->code = g_strdup_printf ("__launch_bounds__(%d)", row->demand.threads);

  if (cap > 0 || fix == NULL)
    wf_finding_offer_threads (finding, row, MAX (largest, 1));
  else
    wf_finding_offer (finding, row, &fixed);
}

static void
add_opt_in (GArray *list, const WfRow *row)
{
  const gint64 shared = wf_demand_get_shared (&row->demand);
  g_autofree char *name = wf_row_dup_source_name (row);
  WfFinding *finding = wf_finding_add (
      list, row, WF_RULE_NEEDS_OPT_IN,
      "%s bytes of shared memory exceed the default %s, so the launch fails unless "
      "cudaFuncSetAttribute first raises cudaFuncAttributeMaxDynamicSharedMemorySize.",
      WF_COUNT (shared), WF_COUNT (row->target.arch->default_max_shared_per_block));

  finding->code = g_strdup_printf (
      "cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %" G_GINT64_FORMAT
      ");",
      name, shared - row->demand.static_smem);
}

static void
add_spills (GArray *list, const WfRow *row)
{
  g_autofree char *amount = wf_use_dup_spills (row->use);

  wf_finding_add (list, row, WF_RULE_SPILLS,
                  "Registers spill to local memory: %s. A higher register cap may run faster, even "
                  "at lower occupancy.",
                  amount);
}

static void
add_partial_warp (GArray *list, const WfRow *row)
{
  const int threads = row->demand.threads;
  const int idle = WF_WARP_SIZE - threads % WF_WARP_SIZE;
  WfFinding *finding
      = wf_finding_add (list, row, WF_RULE_PARTIAL_WARP,
                        "%d is not a multiple of %d: %s of the last warp %s no work.", threads,
                        WF_WARP_SIZE, WF_PLURAL (idle, "lane"), idle == 1 ? "does" : "do");

  wf_finding_offer_threads (finding, row, threads + idle);
}

static void
add_idle_sms (GArray *list, const WfRow *row)
{
  const gint64 blocks = wf_row_get_grid (row).blocks;

  wf_finding_add (list, row, WF_RULE_IDLE_SMS, "A grid of %s leaves %s of the GPU's %d SMs idle.",
                  WF_PLURAL (blocks, "block"), WF_COUNT (row->target.sm_count - blocks),
                  row->target.sm_count);
}

static void
add_compiler_messages (GArray *list, const WfRow *row)
{
  g_auto (GStrv) lines = g_strsplit (row->use->build.messages, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (lines[i], 400);

      wf_finding_add (list, row, WF_RULE_COMPILER, "The compiler said: %s", line);
    }
}

void
wf_problems_add (GArray *list, const WfRow *row, guint rules)
{
  const guint problems = wf_row_get_problems (row) & rules;

  if (problems & BIT (WF_RULE_CANNOT_LAUNCH))
    add_cannot_launch (list, row);
  if (problems & BIT (WF_RULE_CANNOT_LOAD))
    wf_finding_add_estimate (list, WF_RULE_CANNOT_LOAD, row);
  if (problems & BIT (WF_RULE_NEEDS_OPT_IN))
    add_opt_in (list, row);
  if (problems & BIT (WF_RULE_SPILLS))
    add_spills (list, row);
  if (problems & BIT (WF_RULE_PARTIAL_WARP))
    add_partial_warp (list, row);
  if (problems & BIT (WF_RULE_IDLE_SMS))
    add_idle_sms (list, row);
  if (problems & BIT (WF_RULE_COMPILER))
    add_compiler_messages (list, row);
}
