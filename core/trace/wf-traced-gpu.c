#include "trace/wf-traced-gpu.h"

#include "hardware/wf-arch-derive.h"
#include "hardware/wf-arch-table.h"

#include <string.h>

static WfArch
get_properties (const WfSpoolDevice *gpu)
{
  return (WfArch){
    .max_warps_per_sm = gpu->threads_per_sm / WF_WARP_SIZE,
    .max_blocks_per_sm = gpu->blocks_per_sm,
    .max_threads_per_block = gpu->threads_per_block,
    .max_block = { gpu->max_block[0], gpu->max_block[1], gpu->max_block[2] },
    .max_grid = { gpu->max_grid[0], gpu->max_grid[1], gpu->max_grid[2] },
    .registers_per_sm = gpu->registers_per_sm,
    .max_registers_per_block = gpu->registers_per_block,
    .max_shared_per_sm = gpu->shared_per_sm,
    .default_max_shared_per_block = gpu->shared_per_block,
    .optin_max_shared_per_block = gpu->optin_shared_per_block,
    .reserved_shared_per_block = gpu->reserved_shared_per_block,
    .max_cluster_portable = gpu->has_clusters,
  };
}

/* The CSV text of an architecture derived from @gpu. NULL if the catalog's own agrees with the
 * device, or none can be derived. */
static char *
dup_derived_arch (const WfSpoolDevice *gpu, int cc, const WfCatalog *catalog)
{
  const WfArch properties = get_properties (gpu), *listed = wf_catalog_lookup (catalog, cc);
  g_autoptr (GPtrArray) differences = listed != NULL ? wf_arch_compare (listed, &properties) : NULL;
  WfArch arch;

  if ((differences != NULL && differences->len == 0)
      || !wf_arch_derive_from_limits (catalog, cc, &properties, &arch, NULL))
    return NULL;
  arch.max_cluster_portable = gpu->has_clusters ? WF_PORTABLE_CLUSTER : 0;
  arch.max_cluster_nonportable = arch.max_cluster_blocks_per_sm
      = gpu->has_clusters ? WF_UNKNOWN : 0;
  return wf_arch_table_dup_csv (&arch);
}

void
wf_traced_gpu_add (WfTrace *trace, const WfSpoolDevice *gpu, WfCatalog *catalog)
{
  g_autofree char *whole_name = g_strndup (gpu->name, sizeof gpu->name);
  g_autofree char *name = wf_text_dup_line (whole_name, sizeof gpu->name / 4);
  WfDevice device = {
    .index = gpu->index,
    .cc = CLAMP (gpu->major, 0, 99) * 10 + CLAMP (gpu->minor, 0, 9),
    .sm_count = gpu->sm_count,
    .max_warps_per_sm = gpu->threads_per_sm / WF_WARP_SIZE,
    .memory_bytes = (gint64)MIN (gpu->memory_bytes, G_MAXINT64),
  };
  g_autofree char *derived = device.cc > 0 ? dup_derived_arch (gpu, device.cc, catalog) : NULL;

  g_strlcpy (device.name, name, sizeof device.name);
  g_strlcpy (device.driver_cuda, wf_word_cuda_version (gpu->driver_version).text,
             sizeof device.driver_cuda);
  g_array_append_val (trace->devices, device);
  if (derived != NULL && wf_catalog_read_archs (catalog, derived, NULL))
    g_ptr_array_add (trace->derived_archs, g_steal_pointer (&derived));
}
