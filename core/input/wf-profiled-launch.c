#include "input/wf-profiled-launch.h"

#include "input/wf-kernel-record.h"
#include "kernel/wf-launch-target.h"

/* A profiler rounds the static and dynamic sizes, so their sum can slightly exceed the limit per
 * block. The launch did run, so the excess is removed. */
static void
undo_rounding (WfLaunch *launch, const WfArch *arch)
{
  const WfDemand demand = wf_launch_get_demand (launch);
  const gint64 excess = wf_demand_get_shared (&demand) - arch->optin_max_shared_per_block;

  if (excess <= 0 || excess > 2 * WF_ROUNDING_BYTES)
    return;
  if (launch->config.dynamic_smem >= excess)
    launch->config.dynamic_smem -= excess;
  else if (launch->build.static_smem >= excess)
    launch->build.static_smem -= excess;
}

/* Whether the reported carve-out could be the driver's default: the smallest size that loses no
 * resident block. Such a size applies to this launch only, and must not limit what-ifs. A size that
 * does lose a block shows that the program asked for it. */
static gboolean
is_drivers_choice (const WfLaunch *launch, const WfArch *arch)
{
  WfDemand demand = wf_launch_get_demand (launch);
  const int blocks = wf_occupancy_blocks (arch, &demand);

  demand.carveout_bytes = WF_UNKNOWN;
  return blocks == wf_occupancy_blocks (arch, &demand) || blocks == 0;
}

/* Older versions of Nsight Compute name no architecture, so this tries every one that has the
 * reported carve-out size. */
static gboolean
may_be_drivers_choice (const WfLaunch *launch, const WfCatalog *catalog)
{
  for (guint i = 0; i < wf_catalog_get_n_archs (catalog); i++)
    {
      const WfArch *arch = wf_catalog_get_arch (catalog, i);

      for (int j = 0; j < arch->selectable_shared_sizes.length; j++)
        if (arch->has_carveout
            && arch->selectable_shared_sizes.items[j] == launch->config.carveout_bytes
            && is_drivers_choice (launch, arch))
          return TRUE;
    }
  return FALSE;
}

void
wf_profiled_launch_correct (WfLaunch *launch, const WfReadOptions *options)
{
  const WfArch *arch;

  if (launch->timing.launches <= 0 || wf_launch_was_traced (launch)
      || launch->tried_from != WF_UNKNOWN)
    return;
  arch = wf_launch_get_target (launch, options->catalog).arch;
  arch = arch != NULL ? arch : options->target;

  if (arch != NULL && launch->smem_is_approximate)
    undo_rounding (launch, arch);
  if (launch->timing.chose_carveout && launch->config.carveout_bytes != WF_UNKNOWN
      && (arch != NULL ? is_drivers_choice (launch, arch)
                       : may_be_drivers_choice (launch, options->catalog)))
    launch->config.carveout_bytes = WF_UNKNOWN;
  if (launch->timing.allowed_dynamic_smem == WF_UNKNOWN
      && launch->config.dynamic_smem + MAX (launch->build.static_smem, 0) > WF_SMEM_WITHOUT_OPT_IN)
    launch->timing.allowed_dynamic_smem = launch->config.dynamic_smem;
}
