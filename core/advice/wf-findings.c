/* What is wrong with a launch, and how that ranks one kernel against another. */

#include "advice/wf-advice-private.h"
#include "advice/wf-steps.h"
#include "model/wf-launch-error.h"

#define BIT(kind) (1U << (kind))

guint
wf_row_get_findings (const WfRow *row)
{
  guint findings = 0;

  if (row->judged && row->occupancy.blocks == 0)
    findings |= BIT (WF_ADVICE_CANNOT_LAUNCH);
  if (row->fit > WF_FIT_NEEDS_PTX)
    findings |= BIT (WF_ADVICE_CANNOT_LOAD);
  if (wf_kernel_spills (row->kernel))
    findings |= BIT (WF_ADVICE_SPILLS);
  if (row->kernel->messages != NULL)
    findings |= BIT (WF_ADVICE_COMPILER);
  if (wf_row_launches (row))
    {
      const gint64 grid_blocks = wf_row_get_grid (row).blocks;

      if (wf_demand_needs_opt_in (row->target.arch, &row->demand)
          && wf_demand_get_shared (&row->demand) > row->demand.static_smem)
        findings |= BIT (WF_ADVICE_NEEDS_OPT_IN);
      if (row->demand.threads % WF_WARP_SIZE != 0)
        findings |= BIT (WF_ADVICE_PARTIAL_WARP);
      if (grid_blocks != WF_UNKNOWN && grid_blocks < row->target.sm_count)
        findings |= BIT (WF_ADVICE_IDLE_SMS);
    }
  return findings;
}

static int
get_urgency (const WfRow *row)
{
  const guint findings = wf_row_get_findings (row);

  if (findings & (BIT (WF_ADVICE_CANNOT_LAUNCH) | BIT (WF_ADVICE_CANNOT_LOAD)))
    return 2;
  return (findings & BIT (WF_ADVICE_SPILLS)) != 0;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int
wf_row_compare_trouble (const WfRow *a, const WfRow *b)
{
  const int urgency_a = get_urgency (a), urgency_b = get_urgency (b);

  if ((urgency_a == 2) != (urgency_b == 2))
    return urgency_b - urgency_a;
  if (a->kernel->time_ns != b->kernel->time_ns)
    return COMPARE (b->kernel->time_ns, a->kernel->time_ns);
  if (urgency_a != urgency_b)
    return urgency_b - urgency_a;
  if (a->judged != b->judged)
    return b->judged - a->judged;
  return COMPARE (wf_row_get_percent (a), wf_row_get_percent (b));
}

/* Changes @kernel so that the row's cause goes away, and says how; NULL where a smaller block,
 * which the cause's own text names, is the whole fix. */
static char *
dup_fix (const WfRow *row, WfKernel *kernel)
{
  const WfArch *arch = row->target.arch;
  const WfDemand *demand = &row->demand;

  switch (row->occupancy.error)
    {
    case WF_LAUNCH_REGISTERS_PER_THREAD:
      kernel->registers = arch->max_registers_per_thread;
      return g_strdup_printf ("Compile the kernel for %s.", arch->name);
    case WF_LAUNCH_STATIC_SHARED:
      kernel->dynamic_smem = MIN ((gint64)demand->dynamic_smem + demand->static_smem, G_MAXINT);
      kernel->static_smem = 0;
      return g_strdup (kernel->dynamic_smem <= arch->optin_max_shared_per_block
                           ? "Make it dynamic (extern __shared__) and opt in."
                           : "Use less of it.");
    case WF_LAUNCH_BARRIERS:
      kernel->barriers = WF_MAX_BARRIERS;
      return g_strdup ("Number the barriers from 0, without gaps.");
    case WF_LAUNCH_CARVEOUT:
      kernel->carveout_bytes = WF_UNKNOWN;
      return g_strdup ("Leave the carve-out to the driver.");
    case WF_LAUNCH_NO_CLUSTERS:
      kernel->cluster = WF_UNKNOWN;
      return g_strdup ("Launch without clusters.");
    case WF_LAUNCH_CLUSTER_SIZE:
      kernel->cluster = arch->max_cluster_portable;
      return g_strdup_printf ("Clusters of up to %d are portable.", arch->max_cluster_portable);
    case WF_LAUNCH_SHAPE:
      kernel->block_shape = (WfShape){ 0 };
      return g_strdup ("Make x the block's long side.");
    case WF_LAUNCH_SHARED:
      wf_kernel_move (kernel, demand->threads, WF_AXIS_SHARED, arch->optin_max_shared_per_block);
      return g_strdup_printf (
          "Use %s less%s.",
          WF_PLURAL (wf_demand_get_shared (demand) - arch->optin_max_shared_per_block, "byte"),
          row->kernel->threads == WF_UNKNOWN && demand->smem_per_thread > 0 ? " at least" : "");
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
  WfKernel fixed = *row->kernel;
  g_autofree char *fix = dup_fix (row, &fixed);
  const int cap = row->occupancy.error == WF_LAUNCH_REGISTERS_PER_BLOCK
                      ? wf_bounds_get_register_cap (arch, row->demand.threads, 1)
                      : 0;
  WfAdvice *advice;

  if (cap > 0)
    fix = g_strdup_printf ("To keep %d threads, cap registers at %d with these launch bounds.",
                           row->demand.threads, cap);
  advice = wf_advice_add (list, WF_ADVICE_CANNOT_LAUNCH, "%s%s%s", cause, fix != NULL ? " " : "",
                          fix != NULL ? fix : "");
  if (cap > 0)
    advice->code = g_strdup_printf ("__launch_bounds__(%d)", row->demand.threads);

  if (cap > 0 || fix == NULL)
    wf_advice_offer_threads (advice, row, MAX (largest, 1));
  else
    wf_advice_offer (advice, row, &fixed);
}

static void
add_opt_in (GArray *list, const WfRow *row)
{
  const gint64 shared = wf_demand_get_shared (&row->demand);
  g_autofree char *name = wf_advice_dup_source_name (row);
  WfAdvice *advice = wf_advice_add (
      list, WF_ADVICE_NEEDS_OPT_IN,
      "%s bytes of shared memory exceed the default %s, so the launch fails unless "
      "cudaFuncSetAttribute first raises cudaFuncAttributeMaxDynamicSharedMemorySize.",
      WF_COUNT (shared), WF_COUNT (row->target.arch->default_max_shared_per_block));

  advice->code = g_strdup_printf (
      "cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %" G_GINT64_FORMAT
      ");",
      name, shared - row->demand.static_smem);
}

static void
add_partial_warp (GArray *list, const WfRow *row)
{
  const int threads = row->demand.threads;
  const int idle = WF_WARP_SIZE - threads % WF_WARP_SIZE;
  WfAdvice *advice = wf_advice_add (
      list, WF_ADVICE_PARTIAL_WARP, "%d is not a multiple of %d: %s of the last warp %s no work.",
      threads, WF_WARP_SIZE, WF_PLURAL (idle, "lane"), idle == 1 ? "does" : "do");

  wf_advice_offer_threads (advice, row, threads + idle);
}

static void
add_idle_sms (GArray *list, const WfRow *row)
{
  const gint64 blocks = wf_row_get_grid (row).blocks;

  wf_advice_add (list, WF_ADVICE_IDLE_SMS, "A grid of %s leaves %s of the GPU's %d SMs idle.",
                 WF_PLURAL (blocks, "block"), WF_COUNT (row->target.sm_count - blocks),
                 row->target.sm_count);
}

static void
add_compiler_messages (GArray *list, const WfRow *row)
{
  g_auto (GStrv) lines = g_strsplit (row->kernel->messages, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (lines[i], 400);

      wf_advice_add (list, WF_ADVICE_COMPILER, "The compiler said: %s", line);
    }
}

void
wf_findings_add (GArray *list, const WfRow *row, guint kinds)
{
  const WfKernel *kernel = row->kernel;
  const guint findings = wf_row_get_findings (row) & kinds;

  if (findings & BIT (WF_ADVICE_CANNOT_LAUNCH))
    add_cannot_launch (list, row);
  if (findings & BIT (WF_ADVICE_CANNOT_LOAD))
    wf_advice_add_estimate (list, WF_ADVICE_CANNOT_LOAD, row);
  if (findings & BIT (WF_ADVICE_NEEDS_OPT_IN))
    add_opt_in (list, row);
  if (findings & BIT (WF_ADVICE_SPILLS))
    wf_advice_add (list, WF_ADVICE_SPILLS,
                   "Registers spill to local memory: %s bytes of stores and %s of loads. A higher "
                   "register cap may run faster, even at lower occupancy.",
                   WF_COUNT (MAX (kernel->spill_stores, 0)),
                   WF_COUNT (MAX (kernel->spill_loads, 0)));
  if (findings & BIT (WF_ADVICE_PARTIAL_WARP))
    add_partial_warp (list, row);
  if (findings & BIT (WF_ADVICE_IDLE_SMS))
    add_idle_sms (list, row);
  if (findings & BIT (WF_ADVICE_COMPILER))
    add_compiler_messages (list, row);
}
