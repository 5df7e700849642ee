/* What is wrong with a launch. */

#include "advice/wf-problems.h"
#include "advice/wf-edit.h"
#include "model/wf-launch-error.h"
#include "model/wf-spill-sites.h"

#include <string.h>

#define MAX_NAMED_SITES 3

#define BIT(rule) (1U << (rule))

static gboolean
is_triton (const WfRow *row)
{
  return (row->use->build.facts & WF_FACT_TRITON) != 0;
}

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

      /* Triton's launcher opts in by itself. */
      if (wf_demand_needs_opt_in (row->target.arch, &row->demand) && !is_triton (row)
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
          is_triton (row) ? ": lower num_stages, or take a smaller tile"
          : row->use->launch.threads == WF_UNKNOWN && demand->smem_per_thread > 0 ? " at least"
                                                                                  : "");
    default:
      return NULL;
    }
}

/* The size to offer in place of one that cannot launch; 0 if no other is known to work. */
static int
find_other_size (const WfRow *row)
{
  const WfRecommendation *recommendation = &row->recommendation;

  if (recommendation->basis == WF_SIZE_ASSUMED && !recommendation->is_only_guess)
    return MAX (wf_demand_find_largest_block (row->target.arch, &row->demand), 1);
  return recommendation->is_only_guess ? 0 : recommendation->shortlist[0];
}

static void
add_cannot_launch (GArray *list, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  const int threads = row->demand.threads, other_size = find_other_size (row);
  g_autofree char *cause = wf_launch_error_dup_text (arch, &row->demand);
  WfUse fixed = *row->use;
  g_autofree char *fix = dup_fix (row, &fixed);
  const int cap = row->occupancy.error == WF_LAUNCH_REGISTERS_PER_BLOCK
                      ? wf_bounds_get_register_cap (arch, threads, 1)
                      : 0;
  const WfRegisterCap edit = cap > 0 ? wf_edit_find (row, cap, 1) : (WfRegisterCap){ 0 };
  WfFinding *finding;

  if (edit.registers > 0)
    {
      g_autofree char *outcome = g_strdup_printf ("lets %d threads launch", threads);

      fix = wf_edit_dup_text (row, edit, outcome);
      fixed.build.registers = edit.registers;
    }
  finding = wf_finding_add (list, row, WF_RULE_CANNOT_LAUNCH, "%s%s%s", cause,
                            fix != NULL ? " " : "", fix != NULL ? fix : "");
  finding->code = wf_edit_dup_code (row, edit);

  if (other_size > 0 && (cap > 0 || fix == NULL))
    wf_finding_offer_threads (finding, row, other_size);
  else if (fix != NULL)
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

/* "k.cu:12 (40 instructions), k.cu:13 (7) and 2 more lines". */
static void
append_sites (GString *text, const GArray *sites)
{
  for (guint i = 0; i < MIN (sites->len, MAX_NAMED_SITES); i++)
    {
      const WfSpillSite *site = &g_array_index (sites, WfSpillSite, i);
      g_autofree char *file = g_path_get_basename (site->file);

      g_string_append_printf (text, "%s%s:%d (%s)",
                              i == 0               ? ""
                              : i + 1 < sites->len ? ", "
                                                   : " and ",
                              file, site->line,
                              i == 0 ? WF_PLURAL (site->instructions, "instruction")
                                     : WF_COUNT (site->instructions));
    }
  if (sites->len > MAX_NAMED_SITES)
    g_string_append_printf (text, " and %s", WF_PLURAL (sites->len - MAX_NAMED_SITES, "more line"));
}

static void
add_spills (GArray *list, const WfRow *row)
{
  const WfBuild *build = &row->use->build;
  g_autofree char *amount = wf_use_dup_spills (row->use);
  g_autoptr (GArray) sites = wf_spill_sites_parse (build->spill_sites);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "Registers spill to local memory: %s.", amount);
  if (sites->len > 0)
    {
      g_string_append (text, " That happens at ");
      append_sites (text, sites);
      g_string_append_c (text, '.');
    }
  g_string_append_printf (text, " %s may run faster, even at lower occupancy.",
                          is_triton (row) ? "A smaller tile, another num_warps or a higher maxnreg"
                                          : "A higher register cap");
  if (sites->len == 0 && build->spill_instructions > 0 && !is_triton (row))
    g_string_append (text, " Compile with -lineinfo to see the lines.");
  wf_finding_add (list, row, WF_RULE_SPILLS, "%s", text->str)->location
      = wf_use_get_spill_location (row->use);
}

static void
add_partial_warp (GArray *list, const WfRow *row)
{
  const int threads = row->demand.threads;
  const int idle = WF_WARP_SIZE - threads % WF_WARP_SIZE;
  const WfSizeRule rule = wf_size_rule_for (row->use);
  WfFinding *finding
      = wf_finding_add (list, row, WF_RULE_PARTIAL_WARP,
                        "%d is not a multiple of %d: %s of the last warp %s no work.", threads,
                        WF_WARP_SIZE, WF_PLURAL (idle, "lane"), idle == 1 ? "does" : "do");

  if (wf_recommendation_is_open (&row->recommendation)
      && wf_size_rule_allows (&rule, threads + idle))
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

/* What ptxas means by "… is out of range. .minnctapersm will be ignored". */
static char *
dup_ignored_blocks (const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  GString *text = g_string_new (
      " That is the second argument of __launch_bounds__: it asks for more blocks than an SM can "
      "hold, so it caps no registers.");

  if (!row->judged || row->fit != WF_FIT_RUNS)
    return g_string_free (text, FALSE);
  g_string_append_printf (text, " An SM of %s holds %s threads and %d blocks", arch->name,
                          WF_COUNT (arch->max_warps_per_sm * WF_WARP_SIZE),
                          arch->max_blocks_per_sm);
  if (row->demand.max_threads > 0)
    g_string_append_printf (
        text, ", so ask for at most %d",
        wf_occupancy_blocks (arch, &WF_DEMAND (.threads = row->demand.max_threads)));
  return g_string_free (g_string_append_c (text, '.'), FALSE);
}

static void
add_compiler_messages (GArray *list, const WfRow *row)
{
  g_auto (GStrv) lines = g_strsplit (row->use->build.messages, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (lines[i], 400);
      g_autofree char *meaning = strstr (lines[i], "minnctapersm will be ignored") != NULL
                                     ? dup_ignored_blocks (row)
                                     : NULL;

      wf_finding_add (list, row, WF_RULE_COMPILER, "The compiler said: %s%s%s", line,
                      meaning != NULL && !g_str_has_suffix (line, ".") ? "." : "",
                      meaning != NULL ? meaning : "");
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
