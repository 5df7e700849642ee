#pragma once

#include <cuda_runtime_api.h>

/* A kernel compiled from PTX for the current device, and the runtime's calls on it. CUDA 13's
 * runtime makes them itself. CUDA 12.0's knows only kernels that nvcc registered, so for 12.x the
 * same calls go to the driver, whose entry points the runtime hands out. */
typedef struct WfFunction WfFunction;

/* Any thread may call it. Of @out_attributes, it sets numRegs and sharedSizeBytes at least. */
cudaError_t wf_function_load (const char *ptx, const char *entry, WfFunction **out_function,
                              struct cudaFuncAttributes *out_attributes);
void wf_function_free (WfFunction *self);

cudaError_t wf_function_set (const WfFunction *self, enum cudaFuncAttribute attribute, int value);
cudaError_t wf_function_set_cache (const WfFunction *self, enum cudaFuncCache preference);

/* The occupancy API. A launch's only attribute, if it has one, is its cluster size. */
cudaError_t wf_function_ask_blocks (const WfFunction *self, int threads, size_t dynamic_smem,
                                    int *out_blocks);
cudaError_t wf_function_ask_clusters (const WfFunction *self, const cudaLaunchConfig_t *config,
                                      int *out_clusters);

cudaError_t wf_function_launch (const WfFunction *self, const cudaLaunchConfig_t *config,
                                void **parameters);
