#include "validate/wf-derive.h"

#include "validate/wf-trial.h"

#define LARGEST_TRIED_CLUSTER 64

static WfProbe
make_small_probe (int barriers, int cluster)
{
  return (WfProbe){ WF_DEMAND (.threads = WF_WARP_SIZE, .registers = WF_PROBE_MIN_REGISTERS,
                               .barriers = barriers, .cluster = cluster) };
}

/* Finds the fewest barrier slots per SM that explain the blocks counted at each number of barriers.
 * If barriers never lowered the count, there is no limit. */
static gboolean
derive_barriers (WfArch *arch, WfProbeBackend *backend, GError **error)
{
  gboolean limits = FALSE;
  int slots = 0;

  for (int barriers = 1; barriers <= WF_MAX_BARRIERS; barriers++)
    {
      const WfProbe probe = make_small_probe (barriers, 0);
      WfCount count;

      if (!wf_trial_count (backend, &probe, arch->max_blocks_per_sm, WF_SHORT_HOLD_CLOCKS, &count,
                           error))
        return FALSE;
      if (count.outcome != WF_OUTCOME_RAN)
        count.blocks = count.runtime_blocks;
      slots = MAX (slots, count.blocks * barriers);
      limits |= count.blocks > 0 && count.blocks < arch->max_blocks_per_sm;
    }
  arch->barrier_slots_per_sm = limits ? slots : 0;
  return TRUE;
}

static gboolean
derive_clusters (WfArch *arch, WfProbeBackend *backend, GError **error)
{
  arch->max_cluster_portable = arch->max_cluster_nonportable = arch->max_cluster_blocks_per_sm = 0;
  for (int size = 1; backend->properties.max_cluster_portable != 0 && size <= LARGEST_TRIED_CLUSTER;
       size++)
    {
      const WfProbe probe = make_small_probe (1, size);
      WfCount count;

      if (!wf_trial_count (backend, &probe, arch->max_blocks_per_sm, WF_SHORT_HOLD_CLOCKS, &count,
                           error))
        return FALSE;
      if (count.outcome == WF_OUTCOME_REFUSED || count.outcome == WF_OUTCOME_UNBUILT)
        break;
      if (size == 1)
        arch->max_cluster_blocks_per_sm
            = count.outcome == WF_OUTCOME_RAN ? count.blocks : WF_UNKNOWN;
      arch->max_cluster_portable = MIN (size, WF_PORTABLE_CLUSTER);
      arch->max_cluster_nonportable = size;
    }
  return TRUE;
}

gboolean
wf_arch_derive (WfProbeBackend *backend, const WfCatalog *catalog, WfArch *out_arch, GError **error)
{
  WfArch arch;

  if (!wf_arch_derive_from_limits (catalog, backend->device.cc, &backend->properties, &arch, error)
      || !derive_barriers (&arch, backend, error) || !derive_clusters (&arch, backend, error))
    return FALSE;
  *out_arch = arch;
  return TRUE;
}
