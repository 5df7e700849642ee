/* The occupancy rules. docs/model.md states them, and data/README.md their sources. */

#include "hardware/wf-occupancy.h"

#define TENSOR_MEMORY_UNIT 32

/* @unit must be a power of two. wf-arch-table.c checks that for every allocation unit. */
static inline gint64
round_up (gint64 value, int unit)
{
  return (value + unit - 1) & -(gint64)unit;
}

/* Division dominates the model's run time, and unsigned 32-bit division is the fastest kind. */
static inline int
divide (int total, gint64 each)
{
  return (int)((guint)total / (guint)MIN (each, G_MAXINT));
}

static inline gint64
registers_per_warp (const WfArch *arch, int registers)
{
  int unit = arch->registers_by_block ? 1 : arch->register_alloc_unit;

  for (int i = 0; i < arch->exception_registers.length; i++)
    if (arch->exception_registers.items[i] == registers)
      unit = arch->exception_alloc_unit;
  return round_up ((gint64)registers * WF_WARP_SIZE, unit);
}

gint64
wf_registers_per_warp (const WfArch *arch, int registers)
{
  return registers_per_warp (arch, registers);
}

static inline int
limit_by_registers (const WfArch *arch, int registers, int warps, gint64 *out_allocated)
{
  const gint64 per_warp = registers_per_warp (arch, registers);
  const gint64 charged = per_warp * round_up (warps, arch->launch_warp_granularity);
  const int parts = arch->warp_alloc_granularity;

  *out_allocated
      = arch->registers_by_block ? round_up (charged, arch->register_alloc_unit) : per_warp * warps;
  if (registers == 0)
    return WF_NO_LIMIT;
  if (registers > arch->max_registers_per_thread || charged > arch->max_registers_per_block)
    return 0;
  if (arch->registers_by_block)
    return divide (arch->registers_per_sm, *out_allocated);

  /* The register file is split into equal parts, and a warp lives in one of them. */
  return divide (parts * divide (arch->registers_per_sm, per_warp * parts), warps);
}

int
wf_registers_get_limit (const WfArch *arch, int registers, int warps)
{
  gint64 allocated;

  return limit_by_registers (arch, registers, warps, &allocated);
}

/* The smallest selectable size that holds @bytes, or else the largest. */
static inline int
size_holding (const WfArch *arch, gint64 bytes)
{
  const WfNumbers *sizes = &arch->selectable_shared_sizes;

  for (int i = 0; i < sizes->length; i++)
    if (sizes->items[i] >= bytes)
      return sizes->items[i];
  return arch->max_shared_per_sm;
}

static inline int
preferred_bytes (const WfArch *arch, const WfDemand *demand)
{
  static const int percents[] = {
    [WF_CACHE_NONE] = 100, [WF_CACHE_SHARED] = 100, [WF_CACHE_L1] = 0, [WF_CACHE_EQUAL] = 50
  };
  const WfNumbers *sizes = &arch->selectable_shared_sizes;
  int percent = percents[demand->cache];

  if (!arch->has_carveout)
    return sizes->items[(percent * (sizes->length - 1) + 50) / 100];
  percent = demand->carveout_percent != WF_UNKNOWN ? demand->carveout_percent : percent;
  return divide (percent * arch->max_shared_per_sm, 100);
}

static inline int
documented_shared_size (const WfArch *arch, const WfDemand *demand, gint64 allocated)
{
  int size = arch->max_shared_per_sm;

  if (demand->carveout_bytes != WF_UNKNOWN)
    size = demand->carveout_bytes;
  else if (wf_demand_has_preference (demand))
    size = size_holding (arch, preferred_bytes (arch, demand));

  if (allocated <= size || size == arch->max_shared_per_sm)
    return size;
  return arch->falls_back_to_largest ? arch->max_shared_per_sm : size_holding (arch, allocated);
}

/* The driver counts how many blocks fit in the preferred carve-out, ignoring the shared memory
 * reserved per block. It then enlarges the carve-out to hold that many blocks including the
 * reserved part. This was measured; NVIDIA does not document it. */
static int
grown_shared_size (const WfArch *arch, const WfDemand *demand, gint64 allocated)
{
  const gint64 own = round_up (wf_demand_get_shared (demand), arch->shared_alloc_unit);
  const gboolean prefers_l1
      = demand->carveout_percent == WF_UNKNOWN && demand->cache == WF_CACHE_L1;
  const int preferred
      = prefers_l1 ? size_holding (arch, allocated) : preferred_bytes (arch, demand);
  const int blocks = own == 0 ? arch->max_blocks_per_sm : MAX (1, divide (preferred, own));

  return size_holding (arch, MAX (preferred, blocks * allocated));
}

static inline int
limit_by_shared (const WfArch *arch, const WfDemand *demand, gint64 allocated, int size)
{
  if (wf_demand_get_shared (demand) > arch->optin_max_shared_per_block
      || demand->carveout_bytes > arch->max_shared_per_sm
      || (demand->static_smem > arch->default_max_shared_per_block && !demand->large_static_smem))
    return 0;
  return allocated == 0 ? WF_NO_LIMIT : divide (size, allocated);
}

static inline int
limit_by_barriers (const WfArch *arch, int barriers)
{
  if (barriers > WF_MAX_BARRIERS)
    return 0;
  return barriers > 0 && arch->barrier_slots_per_sm > 0
             ? divide (arch->barrier_slots_per_sm, barriers)
             : WF_NO_LIMIT;
}

static inline WfLaunchError
check_cluster (const WfArch *arch, const WfDemand *demand)
{
  if (arch->max_cluster_portable == 0)
    return WF_LAUNCH_NO_CLUSTERS;
  if (demand->max_cluster != 0 && demand->cluster > demand->max_cluster)
    return WF_LAUNCH_CLUSTER_BOUND;
  if (arch->max_cluster_nonportable != WF_UNKNOWN
      && demand->cluster > MAX (arch->max_cluster_portable, arch->max_cluster_nonportable))
    return WF_LAUNCH_CLUSTER_SIZE;
  return WF_LAUNCH_OK;
}

static inline int
limit_by_cluster (const WfArch *arch, const WfDemand *demand)
{
  if (demand->cluster == 0)
    return WF_NO_LIMIT;
  if (check_cluster (arch, demand) != WF_LAUNCH_OK)
    return 0;
  return arch->max_cluster_blocks_per_sm > 0 ? arch->max_cluster_blocks_per_sm : WF_NO_LIMIT;
}

gint64
wf_demand_get_tensor_memory (const WfDemand *demand)
{
  return round_up (demand->tensor_memory, TENSOR_MEMORY_UNIT);
}

static inline int
limit_by_virtual_resources (const WfArch *arch, const WfDemand *demand)
{
  return demand->virtual_resources > 0 && arch->virtual_resources_per_sm > 0
             ? divide (arch->virtual_resources_per_sm, demand->virtual_resources)
             : WF_NO_LIMIT;
}

/* A cubin that uses any tensor memory claims all of an SM's virtual resources. The column count is
 * more precise, so it is used whenever it is known. */
static inline int
limit_by_tensor_memory (const WfArch *arch, const WfDemand *demand)
{
  if (demand->tensor_memory == 0 || arch->tensor_memory_per_sm == WF_UNKNOWN)
    return limit_by_virtual_resources (arch, demand);
  return divide (arch->tensor_memory_per_sm, wf_demand_get_tensor_memory (demand));
}

/* Refusals that come from the block's shape or the kernel's own declarations. */
static inline WfLaunchError
check_block (const WfArch *arch, const WfDemand *demand)
{
  const WfShape shape = demand->shape, required = demand->required_shape;

  if ((shape.x | demand->required_threads | demand->max_threads) == 0)
    return WF_LAUNCH_OK;
  if (shape.x > arch->max_block[0] || shape.y > arch->max_block[1] || shape.z > arch->max_block[2])
    return WF_LAUNCH_SHAPE;
  if ((demand->required_threads != 0 && demand->threads != demand->required_threads)
      || (shape.x != 0 && required.x != 0 && (shape.x != required.x || shape.y != required.y)))
    return WF_LAUNCH_REQUIRED_THREADS;
  if (demand->max_threads != 0 && demand->threads > demand->max_threads)
    return WF_LAUNCH_BOUND;
  return WF_LAUNCH_OK;
}

static WfLaunchError
find_cause (const WfArch *arch, const WfDemand *demand, const int *limits)
{
  if (demand->registers > arch->max_registers_per_thread)
    return WF_LAUNCH_REGISTERS_PER_THREAD;
  if (demand->static_smem > arch->default_max_shared_per_block && !demand->large_static_smem)
    return WF_LAUNCH_STATIC_SHARED;
  if (limits[WF_RESOURCE_BARRIERS] == 0)
    return WF_LAUNCH_BARRIERS;
  if (demand->carveout_bytes > arch->max_shared_per_sm)
    return WF_LAUNCH_CARVEOUT;
  if (limits[WF_RESOURCE_CLUSTER] == 0)
    return check_cluster (arch, demand);
  if (limits[WF_RESOURCE_TENSOR_MEMORY] == 0)
    return WF_LAUNCH_TENSOR_MEMORY;
  if (limits[WF_RESOURCE_WARPS] == 0)
    return WF_LAUNCH_THREADS;
  if (check_block (arch, demand) != WF_LAUNCH_OK)
    return check_block (arch, demand);
  return limits[WF_RESOURCE_REGISTERS] == 0 ? WF_LAUNCH_REGISTERS_PER_BLOCK : WF_LAUNCH_SHARED;
}

static inline int
smaller (int a, int b)
{
  return a < b ? a : b;
}

/* Both entry points inline this, so that the compiler can drop the results that
 * wf_occupancy_blocks() does not need. */
static inline void
compute (const WfArch *restrict arch, const WfDemand *restrict demand, WfOccupancy *restrict out)
{
  const int warps = (int)(((guint)demand->threads + WF_WARP_SIZE - 1) / WF_WARP_SIZE);
  const int by_warps = warps == 0 || demand->threads > arch->max_threads_per_block
                           ? 0
                           : divide (arch->max_warps_per_sm, warps);
  const int by_registers
      = limit_by_registers (arch, demand->registers, MAX (warps, 1), &out->registers_allocated);
  const int by_barriers = limit_by_barriers (arch, demand->barriers);
  const int by_cluster = limit_by_cluster (arch, demand);
  const int by_tensor_memory = limit_by_tensor_memory (arch, demand);
  const gint64 shared = round_up (wf_demand_get_shared (demand) + arch->reserved_shared_per_block,
                                  arch->shared_alloc_unit);
  const gboolean grows = arch->carveout_grows && wf_demand_has_preference (demand);
  const int shared_per_sm = grows ? grown_shared_size (arch, demand, shared)
                                  : documented_shared_size (arch, demand, shared);
  const int by_shared = limit_by_shared (arch, demand, shared, shared_per_sm);
  const int by_documented_shared
      = grows
            ? limit_by_shared (arch, demand, shared, documented_shared_size (arch, demand, shared))
            : by_shared;
  const int by_rest
      = smaller (smaller (by_warps, arch->max_blocks_per_sm), smaller (by_registers, by_barriers));
  const int blocks
      = check_block (arch, demand) == WF_LAUNCH_OK
            ? smaller (smaller (by_rest, by_shared), smaller (by_cluster, by_tensor_memory))
            : 0;

  out->limits[WF_RESOURCE_WARPS] = by_warps;
  out->limits[WF_RESOURCE_BLOCKS] = arch->max_blocks_per_sm;
  out->limits[WF_RESOURCE_REGISTERS] = by_registers;
  out->limits[WF_RESOURCE_SHARED_MEMORY] = by_shared;
  out->limits[WF_RESOURCE_BARRIERS] = by_barriers;
  out->limits[WF_RESOURCE_CLUSTER] = by_cluster;
  out->limits[WF_RESOURCE_TENSOR_MEMORY] = by_tensor_memory;
  out->limiters = (by_warps == blocks) << WF_RESOURCE_WARPS
                  | (arch->max_blocks_per_sm == blocks) << WF_RESOURCE_BLOCKS
                  | (by_registers == blocks) << WF_RESOURCE_REGISTERS
                  | (by_shared == blocks) << WF_RESOURCE_SHARED_MEMORY
                  | (by_barriers == blocks) << WF_RESOURCE_BARRIERS
                  | (by_cluster == blocks) << WF_RESOURCE_CLUSTER
                  | (by_tensor_memory == blocks) << WF_RESOURCE_TENSOR_MEMORY;
  out->shared_allocated = shared;
  out->shared_per_sm = shared_per_sm;
  out->warps_per_block = warps;
  out->blocks = blocks;
  out->warps = blocks * warps;
  out->api_blocks = blocks == 0 ? 0
                                : smaller (smaller (by_rest, by_documented_shared),
                                           limit_by_virtual_resources (arch, demand));
  out->error = blocks == 0 ? find_cause (arch, demand, out->limits) : WF_LAUNCH_OK;
}

__attribute__ ((flatten)) void
wf_occupancy_compute (const WfArch *arch, const WfDemand *demand, WfOccupancy *out)
{
  compute (arch, demand, out);
}

__attribute__ ((flatten)) int
wf_occupancy_blocks (const WfArch *arch, const WfDemand *demand)
{
  WfOccupancy occupancy;

  compute (arch, demand, &occupancy);
  return occupancy.blocks;
}

static const struct
{
  const char *key, *label;
} resources[WF_N_RESOURCES] = {
  { "warps", "warp slots" },
  { "blocks", "block slots" },
  { "registers", "registers" },
  { "shared_memory", "shared memory" },
  { "barriers", "barriers" },
  { "cluster", "cluster slots" },
  { "tensor_memory", "tensor memory" },
};

const char *
wf_resource_get_key (WfResource resource)
{
  return resources[resource].key;
}

const char *
wf_resource_get_label (WfResource resource)
{
  return resources[resource].label;
}
