#include "stand-in.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define MPS_ENABLED 133

int
stand_in_get_setting (const char *name, int fallback)
{
  const char *text = getenv (name);

  return text != NULL ? atoi (text) : fallback;
}

CUresult
cuInit (unsigned int Flags)
{
  const char *path = getenv ("CUDA_INJECTION64_PATH");
  const CUresult result = stand_in_get_setting ("STAND_IN_INIT_ERROR", CUDA_SUCCESS);
  int (*const inject) (void) = result == CUDA_SUCCESS && path != NULL
                                   ? dlsym (dlopen (path, RTLD_NOW), "InitializeInjection")
                                   : NULL;

  if (inject != NULL)
    inject ();
  return result;
}

CUresult
cuDriverGetVersion (int *driverVersion)
{
  *driverVersion = stand_in_get_setting ("STAND_IN_DRIVER_VERSION", 13000);
  return CUDA_SUCCESS;
}

/* Devices 0 and 1 are H100s. Device 2 is a slice of one, and device 3 is from the future. */
CUresult
cuDeviceGetAttribute (int *pi, CUdevice_attribute attrib, CUdevice dev)
{
  const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
    [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = dev == 3 ? 19 : 9,
    [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = dev == 2 ? 16 : 132,
    [CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH] = 1,
    [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = dev == 3 ? 3072 : 2048,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = 32,
    [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
    [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = 2147483647,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y] = 65535,
    [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z] = 65535,
    [CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR] = 65536,
    [CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK] = 65536,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = 233472,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 49152,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 232448,
    [CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK] = 1024,
  };

  *pi = (int)attrib == MPS_ENABLED ? stand_in_get_setting ("STAND_IN_MPS", 0) : values[attrib];
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetName (char *name, int len, CUdevice dev)
{
  snprintf (name, len, "%s",
            dev == 3   ? "NVIDIA Stand-in"
            : dev == 2 ? "NVIDIA H100 80GB HBM3 MIG 1g.10gb"
                       : "NVIDIA H100 80GB HBM3");
  return CUDA_SUCCESS;
}

CUresult
cuDeviceTotalMem (size_t *bytes, CUdevice dev)
{
  *bytes = (size_t)80 << 30;
  return CUDA_SUCCESS;
}

CUresult
cuFuncGetAttribute (int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
  const StandInKernel *kernel = (const StandInKernel *)hfunc;

  *pi = attrib == CU_FUNC_ATTRIBUTE_NUM_REGS                        ? kernel->registers
        : attrib == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES             ? kernel->static_smem
        : attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? kernel->allowed_dynamic_smem
                                                                    : -1;
  return CUDA_SUCCESS;
}

/* A context is the address of its device's number. */
static CUcontext
get_context (int device)
{
  static int numbers[] = { 0, 1, 2, 3 };

  return (CUcontext)&numbers[device];
}

void
stand_in_use_device (int device)
{
  stand_in_call_back (CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED,
                      &(CUpti_ResourceData){ get_context (device) });
}

void
stand_in_load (const char *image, const char *cubin, size_t cubin_bytes)
{
  CUpti_ModuleResourceData module = { 1, cubin_bytes, cubin };
  CUresult result = CUDA_SUCCESS;

  stand_in_call_back (
      CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuModuleLoadData,
      &(CUpti_CallbackData){ CUPTI_API_EXIT,
                             .functionParams = &(cuModuleLoadData_params){ NULL, image },
                             .functionReturnValue = &result });
  stand_in_call_back (CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                      &(CUpti_ResourceData){ .resourceDescriptor = &module });
}

static void
call_driver (const StandInLaunch *launch, CUpti_CallbackData call)
{
  const int *grid = launch->grid, *block = launch->block;
  const cuLaunchKernel_params arguments = {
    (CUfunction)&launch->kernel,
    grid[0],
    grid[1],
    grid[2],
    block[0],
    block[1],
    block[2],
    launch->dynamic_smem,
    .kernelParams = &stand_in_work.parameter,
  };
  StandInLaunch timed = *launch;

  call.functionParams = &arguments;
  stand_in_was_copied = false;
  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
  if (stand_in_was_copied && timed.duration_ns > 0)
    timed.duration_ns += stand_in_get_setting ("STAND_IN_COLD_NS", 0);
  if (stand_in_work.run != NULL)
    stand_in_work.run ();
  if (launch->error == CUDA_SUCCESS || launch->error == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
    stand_in_record (&timed, call.correlationId, 0);
  call.callbackSite = CUPTI_API_EXIT;
  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
}

void
stand_in_launch (const StandInLaunch *launch, long count)
{
  static atomic_uint n_calls;
  const int *grid = launch->grid, *block = launch->block;
  const cudaLaunchKernel_v7000_params arguments = {
    NULL, { grid[0], grid[1], grid[2] }, { block[0], block[1], block[2] },
    NULL, launch->dynamic_smem,
  };
  int result = launch->error;

  for (long i = 0; i < count; i++)
    {
      CUpti_CallbackData call = { CUPTI_API_ENTER,
                                  "cuLaunchKernel",
                                  .functionParams = &arguments,
                                  .functionReturnValue = &result,
                                  .symbolName = launch->kernel.name,
                                  .context = get_context (launch->device),
                                  .correlationId = ++n_calls };

      if (stand_in_work.is_in_graph)
        {
          stand_in_record (launch, call.correlationId, 1);
          continue;
        }
      stand_in_call_back (CUPTI_CB_DOMAIN_RUNTIME_API,
                          CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, &call);
      if (!launch->runtime_only)
        call_driver (launch, call);
      call.callbackSite = CUPTI_API_EXIT;
      stand_in_call_back (CUPTI_CB_DOMAIN_RUNTIME_API,
                          CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, &call);
    }
}
