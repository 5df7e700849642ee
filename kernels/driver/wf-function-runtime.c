/* WfFunction for CUDA 13 and later. */

#include "driver/wf-function.h"

#include <glib.h>

struct WfFunction
{
  cudaLibrary_t library;
  cudaKernel_t kernel;
};

cudaError_t
wf_function_load (const char *ptx, const char *entry, WfFunction **out_function,
                  struct cudaFuncAttributes *out_attributes)
{
  WfFunction self;
  cudaError_t status = cudaLibraryLoadData (&self.library, ptx, NULL, NULL, 0, NULL, NULL, 0);

  if (status != cudaSuccess)
    return status;

  /* Loading is lazy: the compiler runs in one of these. */
  status = cudaLibraryGetKernel (&self.kernel, self.library, entry);
  if (status == cudaSuccess)
    status = cudaFuncGetAttributes (out_attributes, self.kernel);
  if (status == cudaSuccess)
    *out_function = g_memdup2 (&self, sizeof self);
  else
    cudaLibraryUnload (self.library);
  return status;
}

void
wf_function_free (WfFunction *self)
{
  cudaLibraryUnload (self->library);
  g_free (self);
}

cudaError_t
wf_function_set (const WfFunction *self, enum cudaFuncAttribute attribute, int value)
{
  return cudaFuncSetAttribute (self->kernel, attribute, value);
}

cudaError_t
wf_function_set_cache (const WfFunction *self, enum cudaFuncCache preference)
{
  return cudaFuncSetCacheConfig (self->kernel, preference);
}

cudaError_t
wf_function_ask_blocks (const WfFunction *self, int threads, size_t dynamic_smem, int *out_blocks)
{
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor (out_blocks, self->kernel, threads,
                                                        dynamic_smem);
}

cudaError_t
wf_function_ask_clusters (const WfFunction *self, const cudaLaunchConfig_t *config,
                          int *out_clusters)
{
  return cudaOccupancyMaxActiveClusters (out_clusters, self->kernel, config);
}

cudaError_t
wf_function_launch (const WfFunction *self, const cudaLaunchConfig_t *config, void **parameters)
{
  return cudaLaunchKernelExC (config, self->kernel, parameters);
}
