/* What is wrong with a launch. */

#include "advice/wf-problems.h"

#include "advice/wf-cannot-launch.h"
#include "kernel/wf-spill-sites.h"

#include <string.h>

#define MAX_NAMED_SITES 3

/* A last wave is thin if it is at most half full, and leaves this share of all slots empty. */
#define THIN_WAVE_WASTE 0.2

#define BIT(rule) (1U << (rule))

/* A Triton kernel is never warned, because Triton's launcher makes the shared memory opt-in
 * itself. */
static gboolean
needs_opt_in (const WfRow *row)
{
  const gint64 dynamic = wf_demand_get_shared (&row->demand) - row->demand.static_smem;

  return wf_demand_needs_opt_in (row->target.arch, &row->demand) && !wf_row_is_triton (row)
         && dynamic > MAX (row->launch->timing.allowed_dynamic_smem, 0);
}

static gboolean
has_thin_wave (WfGrid grid)
{
  const gint64 empty = grid.resident_blocks - grid.last_wave_blocks;

  return grid.waves > 1 && empty >= grid.last_wave_blocks
         && empty >= THIN_WAVE_WASTE * grid.waves * grid.resident_blocks;
}

guint
wf_row_get_problems (const WfRow *row)
{
  guint problems = 0;

  if (row->evaluated && row->occupancy.blocks == 0)
    problems |= BIT (WF_RULE_CANNOT_LAUNCH);
  if (row->fit > WF_FIT_NEEDS_PTX)
    problems |= BIT (WF_RULE_CANNOT_LOAD);
  if (wf_launch_spills (row->launch))
    problems |= BIT (WF_RULE_SPILLS);
  if (row->launch->build.messages != NULL)
    problems |= BIT (WF_RULE_COMPILER);
  if (row->rank_spread != NULL && row->rank_spread->is_uneven)
    problems |= BIT (WF_RULE_RANK_IMBALANCE);
  if (wf_row_launches (row))
    {
      const WfGrid grid = wf_row_get_grid (row);

      if (needs_opt_in (row))
        problems |= BIT (WF_RULE_NEEDS_OPT_IN);
      if (row->demand.threads % WF_WARP_SIZE != 0)
        problems |= BIT (WF_RULE_PARTIAL_WARP);
      if (grid.blocks != WF_UNKNOWN && grid.blocks < row->target.sm_count)
        problems |= BIT (WF_RULE_IDLE_SMS);
      else if (grid.waves == 1 && 2 * grid.blocks < grid.resident_blocks)
        problems |= BIT (WF_RULE_SMALL_GRID);
      if (has_thin_wave (grid))
        problems |= BIT (WF_RULE_THIN_WAVE);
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

static void
add_opt_in (GArray *list, const WfRow *row)
{
  const gint64 shared = wf_demand_get_shared (&row->demand);
  WfFinding *finding = wf_finding_add (
      list, row, WF_RULE_NEEDS_OPT_IN,
      "%s bytes of shared memory exceed the default %s, so the launch fails unless "
      "cudaFuncSetAttribute first raises cudaFuncAttributeMaxDynamicSharedMemorySize.",
      WF_COUNT (shared), WF_COUNT (row->target.arch->default_max_shared_per_block));

  finding->code = wf_row_dup_opt_in_code (row, WF_LAUNCH_OPT_IN);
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

/* Whether a thread could have more registers, and the block still launch. */
static gboolean
has_registers_to_spare (const WfRow *row)
{
  const WfDemand more = wf_demand_with (&row->demand, WF_AXIS_REGISTERS,
                                        MIN (row->demand.registers, G_MAXINT - 1) + 1);

  return !row->evaluated || wf_occupancy_blocks (row->target.arch, &more) > 0;
}

static void
add_spills (GArray *list, const WfRow *row)
{
  const WfBuild *build = &row->launch->build;
  const gboolean has_all = !has_registers_to_spare (row) && !wf_row_is_triton (row);
  g_autofree char *amount = wf_launch_dup_spills (row->launch);
  g_autoptr (GArray) sites = wf_spill_sites_parse (build->spill_sites);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "Registers spill to local memory: %s.", amount);
  if (sites->len > 0)
    {
      g_string_append (text, " That happens at ");
      append_sites (text, sites);
      g_string_append_c (text, '.');
    }
  g_string_append_printf (text, " %s may run faster%s.",
                          wf_row_is_triton (row)
                              ? "A smaller tile, another num_warps or a higher maxnreg"
                          : has_all ? "Code that keeps fewer values at once"
                                    : "A higher register cap",
                          has_all ? "" : ", even at lower occupancy");
  if (sites->len == 0 && build->spill_instructions > 0 && !wf_row_is_triton (row))
    g_string_append (text, " Compile with -lineinfo to see the lines.");
  wf_finding_add (list, row, WF_RULE_SPILLS, "%s", text->str)->location
      = wf_launch_get_spill_location (row->launch);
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

  if (row->recommendation.shortlist[0] > 0 && wf_row_find_block (row, threads + idle).x > 0)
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
add_small_grid (GArray *list, const WfRow *row)
{
  const WfGrid grid = wf_row_get_grid (row);
  const double share = (double)grid.blocks / (double)grid.resident_blocks;

  wf_finding_add (
      list, row, WF_RULE_SMALL_GRID,
      "A grid of %s fills %s of the %s that fit on the GPU, so the SMs average %s occupancy, "
      "not %s. Give it more threads, or run it beside another kernel.",
      WF_PLURAL (grid.blocks, "block"), wf_word_rough_percent (100 * share).text,
      WF_COUNT (grid.resident_blocks), WF_PERCENT (share * wf_row_get_percent (row)),
      WF_PERCENT (wf_row_get_percent (row)));
}

/* Triton and a library's makers choose their own targets. */
static void
add_cannot_load (GArray *list, const WfRow *row)
{
  const int cc = row->target.arch->cc;
  const gboolean is_own = !(row->launch->build.facts & (WF_FACT_TRITON | WF_FACT_LIBRARY));
  g_autofree char *estimate = wf_row_dup_estimate (row);
  g_autofree char *fix
      = g_strdup_printf (" Add this flag to nvcc, or %d to CMAKE_CUDA_ARCHITECTURES.", cc);
  WfFinding *finding
      = wf_finding_add (list, row, WF_RULE_CANNOT_LOAD, "%s%s", estimate, is_own ? fix : "");

  if (is_own)
    finding->code = g_strdup_printf ("-gencode arch=compute_%d,code=sm_%d", cc, cc);
}

static void
add_thin_wave (GArray *list, const WfRow *row)
{
  const WfGrid grid = wf_row_get_grid (row);

  wf_finding_add (list, row, WF_RULE_THIN_WAVE,
                  "The grid runs in %s, and the last has only %s of the %s blocks that fit. If all "
                  "blocks take equally long, most of the GPU then waits.",
                  WF_PLURAL (grid.waves, "wave"), WF_COUNT (grid.last_wave_blocks),
                  WF_COUNT (grid.resident_blocks));
}

static void
add_rank_imbalance (GArray *list, const WfRow *row)
{
  g_autofree char *text = wf_rank_spread_dup_text (row->rank_spread);

  wf_finding_add (list, row, WF_RULE_RANK_IMBALANCE, "%s", text);
}

/* Explains ptxas's warning "… is out of range. .minnctapersm will be ignored". */
static char *
dup_ignored_blocks (const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  GString *text = g_string_new (
      " That is the second argument of __launch_bounds__: it asks for more blocks than an SM can "
      "hold, so it caps no registers.");

  if (!row->evaluated || row->fit != WF_FIT_RUNS)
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
  g_auto (GStrv) lines = g_strsplit (row->launch->build.messages, "\n", -1);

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
    wf_cannot_launch_add (list, row);
  if (problems & BIT (WF_RULE_CANNOT_LOAD))
    add_cannot_load (list, row);
  if (problems & BIT (WF_RULE_NEEDS_OPT_IN))
    add_opt_in (list, row);
  if (problems & BIT (WF_RULE_SPILLS))
    add_spills (list, row);
  if (problems & BIT (WF_RULE_PARTIAL_WARP))
    add_partial_warp (list, row);
  if (problems & BIT (WF_RULE_IDLE_SMS))
    add_idle_sms (list, row);
  if (problems & BIT (WF_RULE_SMALL_GRID))
    add_small_grid (list, row);
  if (problems & BIT (WF_RULE_THIN_WAVE))
    add_thin_wave (list, row);
  if (problems & BIT (WF_RULE_RANK_IMBALANCE))
    add_rank_imbalance (list, row);
  if (problems & BIT (WF_RULE_COMPILER))
    add_compiler_messages (list, row);
}

char *
wf_problems_dup_labels (guint problems, gboolean was_refused)
{
  static const WfRule order[WF_N_PROBLEMS] = {
    WF_RULE_CANNOT_LAUNCH, WF_RULE_CANNOT_LOAD, WF_RULE_NEEDS_OPT_IN, WF_RULE_RANK_IMBALANCE,
    WF_RULE_IDLE_SMS,      WF_RULE_SMALL_GRID,  WF_RULE_THIN_WAVE,    WF_RULE_SPILLS,
    WF_RULE_PARTIAL_WARP,  WF_RULE_COMPILER,
  };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (order); i++)
    if (problems & 1U << order[i])
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "",
                              order[i] == WF_RULE_CANNOT_LAUNCH && was_refused
                                  ? "refused"
                                  : wf_rule_get_label (order[i]));
  return g_string_free (text, FALSE);
}

char *
wf_problems_join_labels (guint problems, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (WfRule rule = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & BIT (rule))
      g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "",
                              wf_rule_get_label (rule));
  return g_string_free (text, FALSE);
}
