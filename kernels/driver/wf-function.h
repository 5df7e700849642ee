#pragma once

#include <cuda_runtime_api.h>

/* A kernel compiled from PTX for the current device. It is loaded, set up and launched through the
 * driver's entry points, which cudart hands out, because the runtime of CUDA 12.0 can call only
 * kernels that nvcc registered. So the program needs no libcuda to start. */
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
