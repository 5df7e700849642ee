/* The driver numbers its errors, attributes and cache preferences as the runtime does. */

#include "driver/wf-function.h"

#include <cuda.h>
#include <glib.h>

#define SAME(a, b) G_STATIC_ASSERT ((int)(a) == (int)(b))
SAME (CUDA_ERROR_INVALID_PTX, cudaErrorInvalidPtx);
SAME (CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, cudaErrorLaunchOutOfResources);
SAME (CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
      cudaFuncAttributeNonPortableClusterSizeAllowed);
SAME (CU_FUNC_CACHE_PREFER_EQUAL, cudaFuncCachePreferEqual);

struct WfFunction
{
  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
};

static struct
{
  typeof (cuLibraryLoadData) *cuLibraryLoadData;
  typeof (cuLibraryUnload) *cuLibraryUnload;
  typeof (cuLibraryGetKernel) *cuLibraryGetKernel;
  typeof (cuKernelGetFunction) *cuKernelGetFunction;
  typeof (cuFuncGetAttribute) *cuFuncGetAttribute;
  typeof (cuFuncSetAttribute) *cuFuncSetAttribute;
  typeof (cuFuncSetCacheConfig) *cuFuncSetCacheConfig;
  typeof (cuOccupancyMaxActiveBlocksPerMultiprocessor) *cuOccupancyMaxActiveBlocksPerMultiprocessor;
  typeof (cuOccupancyMaxActiveClusters) *cuOccupancyMaxActiveClusters;
  typeof (cuLaunchKernelEx) *cuLaunchKernelEx;
} driver;

static gboolean
find_entry_point (const char *name, void **out_function)
{
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion (name, out_function, CUDART_VERSION,
                                                               cudaEnableLegacyStream, NULL);
#else
  const cudaError_t status
      = cudaGetDriverEntryPoint (name, out_function, cudaEnableLegacyStream, NULL);
#endif

  return status == cudaSuccess && *out_function != NULL;
}

#define FIND(name) find_entry_point (#name, (void **)&driver.name)

static gboolean
find_entry_points (void)
{
  static gsize once;
  static gboolean found;

  if (g_once_init_enter (&once))
    {
      found = FIND (cuLibraryLoadData) && FIND (cuLibraryUnload) && FIND (cuLibraryGetKernel)
              && FIND (cuKernelGetFunction) && FIND (cuFuncGetAttribute)
              && FIND (cuFuncSetAttribute) && FIND (cuFuncSetCacheConfig)
              && FIND (cuOccupancyMaxActiveBlocksPerMultiprocessor)
              && FIND (cuOccupancyMaxActiveClusters) && FIND (cuLaunchKernelEx);
      g_once_init_leave (&once, 1);
    }
  return found;
}

cudaError_t
wf_function_load (const char *ptx, const char *entry, WfFunction **out_function,
                  struct cudaFuncAttributes *out_attributes)
{
  int static_smem = 0;
  WfFunction self;
  CUresult status;

  if (!find_entry_points ())
    return cudaErrorCallRequiresNewerDriver;
  status = driver.cuLibraryLoadData (&self.library, ptx, NULL, NULL, 0, NULL, NULL, 0);
  if (status != CUDA_SUCCESS)
    return (cudaError_t)status;

  status = driver.cuLibraryGetKernel (&self.kernel, self.library, entry);
  if (status == CUDA_SUCCESS)
    status = driver.cuKernelGetFunction (&self.function, self.kernel);
  if (status == CUDA_SUCCESS)
    status = driver.cuFuncGetAttribute (&out_attributes->numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS,
                                        self.function);
  if (status == CUDA_SUCCESS)
    status = driver.cuFuncGetAttribute (&static_smem, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                        self.function);
  out_attributes->sharedSizeBytes = static_smem;
  if (status == CUDA_SUCCESS)
    *out_function = g_memdup2 (&self, sizeof self);
  else
    driver.cuLibraryUnload (self.library);
  return (cudaError_t)status;
}

void
wf_function_free (WfFunction *self)
{
  driver.cuLibraryUnload (self->library);
  g_free (self);
}

cudaError_t
wf_function_set (const WfFunction *self, enum cudaFuncAttribute attribute, int value)
{
  return (cudaError_t)driver.cuFuncSetAttribute (self->function, (CUfunction_attribute)attribute,
                                                 value);
}

cudaError_t
wf_function_set_cache (const WfFunction *self, enum cudaFuncCache preference)
{
  return (cudaError_t)driver.cuFuncSetCacheConfig (self->function, (CUfunc_cache)preference);
}

/* Programs ask the runtime, so its answer is the one to compare with. An older runtime refuses
 * kernels that nvcc did not register, and leaves only the driver's answer. */
cudaError_t
wf_function_ask_blocks (const WfFunction *self, int threads, size_t dynamic_smem, int *out_blocks)
{
  if (CUDART_VERSION >= 13000)
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor (out_blocks, self->kernel, threads,
                                                          dynamic_smem);
  return (cudaError_t)driver.cuOccupancyMaxActiveBlocksPerMultiprocessor (
      out_blocks, self->function, threads, dynamic_smem);
}

/* The result borrows @cluster. */
static CUlaunchConfig
translate (const cudaLaunchConfig_t *config, CUlaunchAttribute *cluster)
{
  if (config->numAttrs > 0)
    *cluster = (CUlaunchAttribute){ .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                    .value.clusterDim = { config->attrs->val.clusterDim.x, 1, 1 } };
  return (CUlaunchConfig){
    .gridDimX = config->gridDim.x,
    .gridDimY = config->gridDim.y,
    .gridDimZ = config->gridDim.z,
    .blockDimX = config->blockDim.x,
    .blockDimY = config->blockDim.y,
    .blockDimZ = config->blockDim.z,
    .sharedMemBytes = config->dynamicSmemBytes,
    .attrs = config->numAttrs > 0 ? cluster : NULL,
    .numAttrs = config->numAttrs,
  };
}

cudaError_t
wf_function_ask_clusters (const WfFunction *self, const cudaLaunchConfig_t *config,
                          int *out_clusters)
{
  CUlaunchAttribute cluster;
  const CUlaunchConfig demand = translate (config, &cluster);

  return (cudaError_t)driver.cuOccupancyMaxActiveClusters (out_clusters, self->function, &demand);
}

cudaError_t
wf_function_launch (const WfFunction *self, const cudaLaunchConfig_t *config, void **parameters)
{
  CUlaunchAttribute cluster;
  const CUlaunchConfig demand = translate (config, &cluster);

  return (cudaError_t)driver.cuLaunchKernelEx (&demand, self->function, parameters, NULL);
}
