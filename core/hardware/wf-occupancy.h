#pragma once

#include "base/wf-shape.h"
#include "hardware/wf-arch.h"

/* The limit of a resource that the kernel does not use. */
#define WF_NO_LIMIT G_MAXINT

typedef enum
{
  WF_CACHE_NONE,
  WF_CACHE_SHARED,
  WF_CACHE_L1,
  WF_CACHE_EQUAL,
} WfCache;

/* The resources that one block of a launch needs from an SM. Unlike a WfLaunch, it has a value for
 * every resource. Create one with WF_DEMAND(). Sizes are in bytes. */
typedef struct
{
  int threads, registers, barriers;
  int static_smem, dynamic_smem, smem_per_thread;
  int carveout_percent, carveout_bytes; /* WF_UNKNOWN: not set. */
  WfCache cache;
  int cluster, max_cluster, max_threads, required_threads; /* 0: none. */
  int tensor_memory, virtual_resources;                    /* 0: none, or not stated. */
  WfShape shape, required_shape;

  /* Whether static shared memory may exceed 48 KiB. ptxas allows that only for an `a` target such
   * as sm_90a. It is also allowed for a launch that was measured, since that launch is known to
   * have run. */
  gboolean large_static_smem;
} WfDemand;

#define WF_DEMAND(...)                                                                             \
  ((WfDemand){ .carveout_percent = WF_UNKNOWN, .carveout_bytes = WF_UNKNOWN, __VA_ARGS__ })

typedef enum
{
  WF_RESOURCE_WARPS,
  WF_RESOURCE_BLOCKS,
  WF_RESOURCE_REGISTERS,
  WF_RESOURCE_SHARED_MEMORY,
  WF_RESOURCE_BARRIERS,
  WF_RESOURCE_CLUSTER,
  WF_RESOURCE_TENSOR_MEMORY,
  WF_N_RESOURCES,
} WfResource;

/* Why a launch cannot run. The causes that changing the block size cannot fix come first. */
typedef enum
{
  WF_LAUNCH_OK,
  WF_LAUNCH_REGISTERS_PER_THREAD,
  WF_LAUNCH_STATIC_SHARED,
  WF_LAUNCH_BARRIERS,
  WF_LAUNCH_CARVEOUT,
  WF_LAUNCH_NO_CLUSTERS,
  WF_LAUNCH_CLUSTER_SIZE,
  WF_LAUNCH_CLUSTER_BOUND,
  WF_LAUNCH_TENSOR_MEMORY,
  WF_LAUNCH_THREADS,
  WF_LAUNCH_SHAPE,
  WF_LAUNCH_REQUIRED_THREADS,
  WF_LAUNCH_BOUND,
  WF_LAUNCH_REGISTERS_PER_BLOCK,
  WF_LAUNCH_SHARED,

  /* The occupancy model does not detect the remaining causes. wf-refusal.h diagnoses them. */
  WF_LAUNCH_EMPTY_BLOCK,
  WF_LAUNCH_EMPTY_GRID,
  WF_LAUNCH_GRID_SHAPE,
  WF_LAUNCH_OPT_IN,
  WF_LAUNCH_CLUSTER_GRID,
  WF_LAUNCH_REQUIRED_CLUSTER,
  WF_LAUNCH_CLUSTER_OPT_IN,
  WF_LAUNCH_COOPERATIVE,
  WF_LAUNCH_REFUSED,
} WfLaunchError;

typedef struct
{
  int blocks, warps; /* Per SM; 0 if the launch cannot run. */
  int api_blocks;    /* The blocks per SM by NVIDIA's documented rules alone. */
  int warps_per_block;
  int limits[WF_N_RESOURCES]; /* The blocks that each resource allows, or WF_NO_LIMIT. */
  guint limiters;             /* Bit 1 << resource for each limit that equals `blocks`. */
  WfLaunchError error;
  int shared_per_sm; /* The size that the SM's shared memory takes for this launch. */
  gint64 registers_allocated, shared_allocated; /* Per block, after rounding. */
} WfOccupancy;

void wf_occupancy_compute (const WfArch *arch, const WfDemand *demand, WfOccupancy *out);

/* Just the blocks per SM. */
int wf_occupancy_blocks (const WfArch *arch, const WfDemand *demand);

static inline double
wf_occupancy_percent (const WfArch *arch, int warps)
{
  return 100.0 * warps / arch->max_warps_per_sm;
}

static inline gboolean
wf_occupancy_is_limited_by (const WfOccupancy *occupancy, WfResource resource)
{
  return (occupancy->limiters & (1U << resource)) != 0;
}

/* The blocks per SM that a cooperative launch may have. The driver enforces the result of NVIDIA's
 * occupancy API, even where more blocks would fit. With clusters it may allow fewer: at one block
 * per SM, an H100 with 132 SMs accepted 132 blocks in clusters of 2, but 120 in clusters of 4 or 8.
 */
static inline int
wf_occupancy_get_cooperative (const WfOccupancy *occupancy)
{
  return MIN (occupancy->blocks, occupancy->api_blocks);
}

/* Static and dynamic shared memory of one block, without the reserved part. */
static inline gint64
wf_demand_get_shared (const WfDemand *demand)
{
  return (gint64)demand->smem_per_thread * demand->threads + demand->static_smem
         + demand->dynamic_smem;
}

static inline gboolean
wf_demand_needs_opt_in (const WfArch *arch, const WfDemand *demand)
{
  return wf_demand_get_shared (demand) > arch->default_max_shared_per_block;
}

/* Whether a carve-out percentage or a cache preference picks the SM's shared size. */
static inline gboolean
wf_demand_has_preference (const WfDemand *demand)
{
  return demand->carveout_bytes == WF_UNKNOWN
         && (demand->carveout_percent != WF_UNKNOWN || demand->cache != WF_CACHE_NONE);
}

/* The registers allocated to one warp. On architectures that allocate per block, this is not yet
 * rounded up. */
gint64 wf_registers_per_warp (const WfArch *arch, int registers);

/* The columns of tensor memory allocated to one block, after rounding up; 0 if @demand states
 * none. */
gint64 wf_demand_get_tensor_memory (const WfDemand *demand);

/* The blocks of @warps warps that registers alone allow. */
int wf_registers_get_limit (const WfArch *arch, int registers, int warps);

/* "shared_memory" for machines, and "shared memory" for sentences. */
const char *wf_resource_get_key (WfResource resource);
const char *wf_resource_get_label (WfResource resource);
