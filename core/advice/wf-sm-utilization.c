#include "advice/wf-sm-utilization.h"

WfSmUtilization
wf_row_get_sm_utilization (const WfRow *row, WfResource resource)
{
  const WfArch *arch = row->target.arch;
  const WfOccupancy *occupancy = &row->occupancy;
  const gint64 blocks = MAX (occupancy->blocks, 1);
  const gboolean applies = occupancy->limits[resource] != WF_NO_LIMIT;

  switch (resource)
    {
    case WF_RESOURCE_WARPS:
      return (WfSmUtilization){ blocks * occupancy->warps_per_block, arch->max_warps_per_sm };
    case WF_RESOURCE_BLOCKS:
      return (WfSmUtilization){ blocks, arch->max_blocks_per_sm };
    case WF_RESOURCE_REGISTERS:
      return (WfSmUtilization){ blocks * occupancy->registers_allocated, arch->registers_per_sm };
    case WF_RESOURCE_SHARED_MEMORY:
      return (WfSmUtilization){ blocks * occupancy->shared_allocated,
                                occupancy->shared_per_sm > 0 ? occupancy->shared_per_sm
                                                             : arch->max_shared_per_sm };
    case WF_RESOURCE_BARRIERS:
      return (WfSmUtilization){ blocks * row->demand.barriers,
                                applies ? arch->barrier_slots_per_sm : 0 };
    case WF_RESOURCE_TENSOR_MEMORY:
      if (row->demand.tensor_memory > 0 && arch->tensor_memory_per_sm > 0)
        return (WfSmUtilization){ blocks * wf_demand_get_tensor_memory (&row->demand),
                                  arch->tensor_memory_per_sm };
      return (WfSmUtilization){ blocks * row->demand.virtual_resources,
                                arch->virtual_resources_per_sm };
    default:
      return (WfSmUtilization){ blocks, applies ? occupancy->limits[resource] : 0 };
    }
}
