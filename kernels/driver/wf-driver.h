#pragma once

#include <cuda.h>
#include <glib.h>

/* The functions of the driver that probes and replays call. They are looked up at run time, so the
 * program needs no libcuda to start. A replay cannot use the runtime, which would make a context
 * before the capture's addresses are reserved. A probe cannot be launched through it, because the
 * runtime of CUDA 12.0 knows only the kernels that nvcc registered. */

#define WF_DRIVER_FUNCTIONS(EACH)                                                                  \
  EACH (cuInit, init)                                                                              \
  EACH (cuGetErrorString, get_error_string)                                                        \
  EACH (cuDeviceGetCount, count_devices)                                                           \
  EACH (cuDeviceGetAttribute, get_device_attribute)                                                \
  EACH (cuDeviceGetName, get_device_name)                                                          \
  EACH (cuDeviceGetUuid, get_device_uuid)                                                          \
  EACH (cuDevicePrimaryCtxRetain, retain_context)                                                  \
  EACH (cuCtxSetCurrent, set_context)                                                              \
  EACH (cuCtxSetLimit, set_limit)                                                                  \
  EACH (cuMemGetInfo, get_memory_info)                                                             \
  EACH (cuMemAddressReserve, reserve)                                                              \
  EACH (cuMemCreate, create)                                                                       \
  EACH (cuMemMap, map)                                                                             \
  EACH (cuMemSetAccess, set_access)                                                                \
  EACH (cuMemAlloc, allocate)                                                                      \
  EACH (cuMemcpyHtoD, write)                                                                       \
  EACH (cuMemcpyDtoH, read)                                                                        \
  EACH (cuMemcpyDtoDAsync, copy)                                                                   \
  EACH (cuMemsetD8Async, fill)                                                                     \
  EACH (cuLibraryLoadData, load_library)                                                           \
  EACH (cuLibraryUnload, unload_library)                                                           \
  EACH (cuLibraryGetKernel, get_kernel)                                                            \
  EACH (cuKernelGetFunction, get_kernel_function)                                                  \
  EACH (cuModuleLoadData, load_module)                                                             \
  EACH (cuModuleGetFunction, get_function)                                                         \
  EACH (cuModuleGetGlobal, get_variable)                                                           \
  EACH (cuFuncGetAttribute, get_attribute)                                                         \
  EACH (cuFuncSetAttribute, set_attribute)                                                         \
  EACH (cuFuncSetCacheConfig, set_cache)                                                           \
  EACH (cuOccupancyMaxActiveBlocksPerMultiprocessor, count_blocks)                                 \
  EACH (cuOccupancyMaxActiveClusters, count_clusters)                                              \
  EACH (cuLaunchKernelEx, launch)                                                                  \
  EACH (cuEventCreate, create_event)                                                               \
  EACH (cuEventRecord, record_event)                                                               \
  EACH (cuEventQuery, query_event)                                                                 \
  EACH (cuEventSynchronize, wait_for_event)                                                        \
  EACH (cuEventElapsedTime, get_elapsed_time)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define WF_DRIVER_POINTER(function, member) typeof (function) *member;

typedef struct
{
  WF_DRIVER_FUNCTIONS (WF_DRIVER_POINTER)
} WfDriver;

extern WfDriver wf_driver;

/* Fills in wf_driver, and calls cuInit(). */
gboolean wf_driver_start (GError **error);

/* Sets @error for a failed @result, unless it is set already. Returns TRUE only if @error is still
 * unset. */
gboolean wf_driver_check (CUresult result, GError **error);
