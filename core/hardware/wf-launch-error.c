#include "hardware/wf-launch-error.h"

#include "hardware/wf-curve.h"

const char *
wf_launch_error_get_key (WfLaunchError error)
{
  static const char *const keys[] = {
    [WF_LAUNCH_OK] = NULL,
    [WF_LAUNCH_REGISTERS_PER_THREAD] = "registers_per_thread",
    [WF_LAUNCH_STATIC_SHARED] = "static_shared_memory",
    [WF_LAUNCH_BARRIERS] = "barriers",
    [WF_LAUNCH_CARVEOUT] = "carveout",
    [WF_LAUNCH_NO_CLUSTERS] = "cluster_unsupported",
    [WF_LAUNCH_CLUSTER_SIZE] = "cluster_size",
    [WF_LAUNCH_CLUSTER_BOUND] = "cluster_bound",
    [WF_LAUNCH_TENSOR_MEMORY] = "tensor_memory",
    [WF_LAUNCH_THREADS] = "threads_per_block",
    [WF_LAUNCH_SHAPE] = "block_shape",
    [WF_LAUNCH_REQUIRED_THREADS] = "required_threads",
    [WF_LAUNCH_BOUND] = "launch_bound",
    [WF_LAUNCH_REGISTERS_PER_BLOCK] = "registers_per_block",
    [WF_LAUNCH_SHARED] = "shared_memory",
    [WF_LAUNCH_EMPTY_BLOCK] = "empty_block",
    [WF_LAUNCH_EMPTY_GRID] = "empty_grid",
    [WF_LAUNCH_GRID_SHAPE] = "grid_shape",
    [WF_LAUNCH_OPT_IN] = "shared_memory_opt_in",
    [WF_LAUNCH_CLUSTER_GRID] = "cluster_grid",
    [WF_LAUNCH_REQUIRED_CLUSTER] = "required_cluster",
    [WF_LAUNCH_CLUSTER_OPT_IN] = "cluster_opt_in",
    [WF_LAUNCH_COOPERATIVE] = "cooperative_grid",
    [WF_LAUNCH_REFUSED] = "refused",
  };

  return keys[error];
}

WfLaunchError
wf_launch_error_parse (const char *key)
{
  WfLaunchError error = WF_LAUNCH_OK + 1;

  while (error < WF_LAUNCH_REFUSED && !g_str_equal (key, wf_launch_error_get_key (error)))
    error++;
  return error;
}

int
wf_demand_find_largest_block (const WfArch *arch, const WfDemand *demand)
{
  const int fixed = demand->required_threads;
  int runs = fixed > 0 ? fixed - 1 : 0;
  int fails
      = fixed > 0 ? MIN (fixed, arch->max_threads_per_block) + 1 : arch->max_threads_per_block + 1;

  /* A smaller block needs no more of anything, so the boundary can be bisected. */
  while (fails - runs > 1)
    {
      const WfDemand trial = wf_demand_with (demand, WF_AXIS_THREADS, (runs + fails) / 2);

      *(wf_occupancy_blocks (arch, &trial) > 0 ? &runs : &fails) = trial.threads;
    }
  return runs < fixed ? 0 : runs;
}

/* The check at launch may round up the block's warp count, and so demand more registers than the
 * block is really allocated. The message then explains that too. */
static char *
dup_register_excess (const WfArch *arch, const WfDemand *demand, const WfOccupancy *occupancy)
{
  const int granule = arch->launch_warp_granularity;
  const int warps = occupancy->warps_per_block;
  const int charged_warps = (warps + granule - 1) / granule * granule;
  const gint64 per_warp = wf_registers_per_warp (arch, demand->registers);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s threads at %d registers each take %s registers after rounding",
                   WF_COUNT (demand->threads), demand->registers,
                   WF_COUNT (occupancy->registers_allocated));
  if (charged_warps != warps && !arch->registers_by_block)
    g_string_append_printf (
        text, ". A launch counts warps in groups of %d, so these %d count as %d and need %s",
        granule, warps, charged_warps, WF_COUNT (per_warp * charged_warps));
  g_string_append_printf (text, ", and %s allows a block %s", arch->name,
                          WF_COUNT (MIN (arch->max_registers_per_block, arch->registers_per_sm)));
  return g_string_free (text, FALSE);
}

static char *
dup_tensor_memory_excess (const WfArch *arch, const WfDemand *demand)
{
  if (demand->tensor_memory == 0 || arch->tensor_memory_per_sm == WF_UNKNOWN)
    return g_strdup_printf ("%s virtual resources exceed the %d that an SM of %s has",
                            WF_COUNT (demand->virtual_resources), arch->virtual_resources_per_sm,
                            arch->name);
  if (arch->tensor_memory_per_sm == 0)
    return g_strdup_printf ("It uses tensor memory, which %s does not have", arch->name);
  return g_strdup_printf ("%s columns of tensor memory exceed the %s that an SM of %s has",
                          WF_COUNT (demand->tensor_memory), WF_COUNT (arch->tensor_memory_per_sm),
                          arch->name);
}

static char *
dup_cause (const WfArch *arch, const WfDemand *demand, const WfOccupancy *occupancy)
{
  switch (occupancy->error)
    {
    case WF_LAUNCH_REGISTERS_PER_THREAD:
      return g_strdup_printf ("%s registers per thread exceed the %d that %s allows",
                              WF_COUNT (demand->registers), arch->max_registers_per_thread,
                              arch->name);
    case WF_LAUNCH_STATIC_SHARED:
      return g_strdup_printf ("%s bytes of static shared memory exceed the %s that a kernel can "
                              "declare",
                              WF_COUNT (demand->static_smem),
                              WF_COUNT (arch->default_max_shared_per_block));
    case WF_LAUNCH_BARRIERS:
      return g_strdup_printf (
          "%s barriers exceed the %d that a block can use", WF_COUNT (demand->barriers),
          arch->barrier_slots_per_sm > 0 ? MIN (arch->barrier_slots_per_sm, WF_MAX_BARRIERS)
                                         : WF_MAX_BARRIERS);
    case WF_LAUNCH_CARVEOUT:
      return g_strdup_printf ("A carve-out of %s bytes exceeds the %s that an SM of %s has",
                              WF_COUNT (demand->carveout_bytes), WF_COUNT (arch->max_shared_per_sm),
                              arch->name);
    case WF_LAUNCH_NO_CLUSTERS:
      return g_strdup_printf ("Clusters are not supported on %s", arch->name);
    case WF_LAUNCH_CLUSTER_SIZE:
      return g_strdup_printf (
          "A cluster of %s blocks exceeds the %d that %s allows", WF_COUNT (demand->cluster),
          MAX (arch->max_cluster_portable, arch->max_cluster_nonportable), arch->name);
    case WF_LAUNCH_CLUSTER_BOUND:
      return g_strdup_printf ("A cluster of %s blocks exceeds the kernel's largest cluster, of %s",
                              WF_COUNT (demand->cluster), WF_COUNT (demand->max_cluster));
    case WF_LAUNCH_TENSOR_MEMORY:
      return dup_tensor_memory_excess (arch, demand);
    case WF_LAUNCH_THREADS:
      return g_strdup_printf (
          "%s threads per block exceed the %s that %s allows", WF_COUNT (demand->threads),
          WF_COUNT (MIN (arch->max_threads_per_block, arch->max_warps_per_sm * WF_WARP_SIZE)),
          arch->name);
    case WF_LAUNCH_SHAPE:
      return g_strdup_printf ("A block of %s exceeds the dimensions %dx%dx%d that %s allows",
                              wf_shape_format (demand->shape).text, arch->max_block[0],
                              arch->max_block[1], arch->max_block[2], arch->name);
    case WF_LAUNCH_REQUIRED_THREADS:
      return g_strdup_printf ("The kernel accepts only blocks of %s threads",
                              demand->required_shape.x != 0
                                  ? wf_shape_format (demand->required_shape).text
                                  : WF_COUNT (demand->required_threads));
    case WF_LAUNCH_BOUND:
      return g_strdup_printf ("%s threads exceed the kernel's launch bound of %s",
                              WF_COUNT (demand->threads), WF_COUNT (demand->max_threads));
    case WF_LAUNCH_REGISTERS_PER_BLOCK:
      return dup_register_excess (arch, demand, occupancy);
    default:
      return g_strdup_printf (
          "%s bytes of shared memory exceed the %s that %s allows a block",
          WF_COUNT (wf_demand_get_shared (demand)),
          WF_COUNT (MIN (arch->optin_max_shared_per_block,
                         arch->max_shared_per_sm - arch->reserved_shared_per_block)),
          arch->name);
    }
}

char *
wf_launch_error_dup_text (const WfArch *arch, const WfDemand *demand)
{
  g_autofree char *cause = NULL;
  WfOccupancy occupancy;
  int largest;

  wf_occupancy_compute (arch, demand, &occupancy);
  if (occupancy.error == WF_LAUNCH_OK)
    return NULL;

  cause = dup_cause (arch, demand, &occupancy);
  largest = wf_demand_find_largest_block (arch, demand);
  if (largest == 0)
    return g_strconcat (cause, ". No block size can launch.", NULL);
  if (occupancy.error == WF_LAUNCH_REQUIRED_THREADS || occupancy.error == WF_LAUNCH_SHAPE)
    return g_strconcat (cause, ".", NULL);
  return g_strdup_printf ("%s. The largest block that can launch has %d threads.", cause, largest);
}
