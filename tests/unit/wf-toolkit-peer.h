#pragma once

/* Puts our questions to the installed toolkit's own calculator. */

#include "hardware/wf-occupancy.h"

#include <cuda.h>
#include <cuda_occupancy.h>

typedef struct
{
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
  int threads, dynamic_smem;
} WfPeerLaunch;

static inline cudaOccDeviceProp
wf_peer_describe_device (const WfArch *arch)
{
  return (cudaOccDeviceProp){
    .computeMajor = arch->cc / 10,
    .computeMinor = arch->cc % 10,
    .maxThreadsPerBlock = arch->max_threads_per_block,
    .maxThreadsPerMultiprocessor = arch->max_warps_per_sm * WF_WARP_SIZE,
    .regsPerBlock = arch->max_registers_per_block,
    .regsPerMultiprocessor = arch->registers_per_sm,
    .warpSize = WF_WARP_SIZE,
    .sharedMemPerBlock = arch->default_max_shared_per_block,
    .sharedMemPerMultiprocessor = arch->max_shared_per_sm,
    .numSms = 1,
    .sharedMemPerBlockOptin = arch->optin_max_shared_per_block,
    .reservedSharedMemPerBlock = arch->reserved_shared_per_block,
  };
}

/* The kernel opts in to as much shared memory as it may, which is what our model assumes. */
static inline WfPeerLaunch
wf_peer_describe_launch (const WfArch *arch, const WfDemand *demand)
{
  static const cudaOccCacheConfig caches[]
      = { CACHE_PREFER_NONE, CACHE_PREFER_SHARED, CACHE_PREFER_L1, CACHE_PREFER_EQUAL };

  return (WfPeerLaunch){
    .kernel = { .maxThreadsPerBlock = G_MAXINT,
                .numRegs = demand->registers,
                .sharedSizeBytes = demand->static_smem,
                .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                .maxDynamicSharedSizeBytes = arch->optin_max_shared_per_block - demand->static_smem,
#if CUDA_VERSION >= 13000
                .virtualResourceCount = demand->virtual_resources,
#endif
                .numBlockBarriers = demand->barriers },
    .state = { caches[demand->cache], demand->carveout_percent },
    .threads = demand->threads,
    .dynamic_smem = demand->dynamic_smem,
  };
}

/* Blocks per SM, or WF_UNKNOWN if the toolkit does not know the device. */
static inline int
wf_peer_blocks (const cudaOccDeviceProp *device, const WfPeerLaunch *demand)
{
  cudaOccResult result;

  return cudaOccMaxActiveBlocksPerMultiprocessor (&result, device, &demand->kernel, &demand->state,
                                                  demand->threads, demand->dynamic_smem)
                 == CUDA_OCC_SUCCESS
             ? result.activeBlocksPerMultiprocessor
             : WF_UNKNOWN;
}
