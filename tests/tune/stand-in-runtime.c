/* As much of CUDA's runtime as a program needs that nvcc builds from the kernels of kernels.c, with
 * -cudart none and -no-compress. Its launches and copies go to the stand-in driver, and its kernels
 * run on the CPU. */

#include "../trace/stand-in.h"
#include "kernels.h"

#include <elf.h>
#include <string.h>

#define MAX_KERNELS 64

/* The runtime's own names are reserved ones. */
#define EXPORT(result, name, parameters)                                                           \
  result stand_in_##name parameters __asm__("__cuda" #name);                                       \
  result stand_in_##name parameters

static struct
{
  const void *function;
  const char *name;
} kernels[MAX_KERNELS];

static const char *fatbin;
static dim3 pushed_grid, pushed_block;
static SimLaunch current;

EXPORT (void **, RegisterFatBinary, (const char *const *wrapper))
{
  static void *handle;

  fatbin = wrapper[1];
  return &handle;
}

EXPORT (void, RegisterFunction, (void **handle, const void *function, const char *name))
{
  static int n_kernels;

  kernels[n_kernels].function = function;
  kernels[n_kernels++].name = name;
}

EXPORT (void, RegisterFatBinaryEnd, (void)) {}
EXPORT (void, UnregisterFatBinary, (void)) {}
EXPORT (void, RegisterVar, (void)) {}
EXPORT (void, InitModule, (void)) {}

EXPORT (unsigned, PushCallConfiguration, (dim3 grid, dim3 block))
{
  pushed_grid = grid;
  pushed_block = block;
  return 0;
}

EXPORT (cudaError_t, PopCallConfiguration, (dim3 * grid, dim3 *block))
{
  *grid = pushed_grid;
  *block = pushed_block;
  return cudaSuccess;
}

EXPORT (cudaError_t, GetKernel, (const void **kernel, const void *function))
{
  *kernel = function;
  return cudaSuccess;
}

EXPORT (cudaError_t, LaunchKernel, (const void *kernel, dim3 grid, dim3 block, void **arguments))
{
  return cudaLaunchKernel (kernel, grid, block, arguments, 0, NULL);
}

static void *
reach_directly (const void *address, size_t length, SimAccess access)
{
  return (void *)address;
}

static void
start (void)
{
  const uint64_t length = *(const uint64_t *)(fatbin + 8);
  const char *cubin = memmem (fatbin, length, ELFMAG, SELFMAG);
  float *factor = stand_in_allocate (sizeof *factor, 0, "factor");

  cuInit (0);
  stand_in_use_device (0);
  stand_in_load (fatbin, cubin, fatbin + length - cubin);
  *factor = 3;
  current = (SimLaunch){ .registers = stand_in_get_setting ("STAND_IN_REGISTERS", 16),
                         .factor = factor,
                         reach_directly };
}

cudaError_t
cudaMalloc (void **devPtr, size_t size)
{
  if (current.factor == NULL)
    start ();
  *devPtr = stand_in_allocate (size, 0, NULL);
  return cudaSuccess;
}

static void
tell (CUpti_CallbackId id, const char *name, const void *parameters)
{
  CUresult result = CUDA_SUCCESS;

  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, id,
                      &(CUpti_CallbackData){ CUPTI_API_EXIT, name, parameters, &result });
}

cudaError_t
cudaMemcpy (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
  memcpy (dst, src, count);
  if (kind == cudaMemcpyDeviceToHost)
    tell (CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2, "cuMemcpyDtoH_v2",
          &(cuMemcpyDtoH_v2_params){ dst, (CUdeviceptr)src, count });
  return cudaSuccess;
}

cudaError_t
cudaMemcpy2DAsync (void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                   size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
  const CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
                               .dstMemoryType = CU_MEMORYTYPE_HOST,
                               .dstHost = dst,
                               .dstPitch = dpitch,
                               .WidthInBytes = width,
                               .Height = height };

  for (size_t row = 0; row < height; row++)
    memcpy ((char *)dst + row * dpitch, (const char *)src + row * spitch, width);
  tell (CUPTI_DRIVER_TRACE_CBID_cuMemcpy2DAsync_v2, "cuMemcpy2DAsync_v2",
        &(cuMemcpy2DAsync_v2_params){ &copy, stream });
  return cudaSuccess;
}

static void
run_current (void)
{
  sim_run (&current);
}

cudaError_t
cudaLaunchKernel (const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                  cudaStream_t stream)
{
  StandInLaunch launch
      = { { NULL, current.registers },
          .grid = { (int)gridDim.x, 1, 1 },
          .block = { (int)blockDim.x, 1, 1 },
          .error = blockDim.x > 1024 || gridDim.x == 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS };

  for (int i = 0; i < MAX_KERNELS; i++)
    if (kernels[i].function == func)
      current.name = launch.kernel.name = kernels[i].name;
  current.grid = gridDim.x;
  current.block = blockDim.x;
  current.arguments = *(const Arguments *)args[0];
  stand_in_work = (StandInWork){ launch.error == 0 ? run_current : NULL, &current.arguments,
                                 sizeof current.arguments };
  launch.duration_ns = sim_time (&current);
  stand_in_launch (&launch, 1);
  return launch.error;
}
