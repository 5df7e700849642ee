/* Finding the devices, and saying why there are none. */

#include "driver/wf-cuda.h"

#include "base/wf-error.h"
#include "hardware/wf-arch-table.h"

gboolean
wf_cuda_check (cudaError_t status, const char *action, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;
  if (status == cudaErrorMemoryAllocation)
    wf_unavailable (error,
                    "the GPU has too little free memory to %s. See what holds it with nvidia-smi",
                    action);
  else if (status == cudaErrorDevicesUnavailable)
    wf_unavailable (error, "the GPU is reserved by another process, or closed to compute work");
  else
    return wf_unavailable (error, "the GPU failed to %s: %s (%s)", action,
                           cudaGetErrorString (status), cudaGetErrorName (status));
  return wf_error_suggest (error, WF_REMEDY_CHOOSE_DEVICE);
}

int
wf_cuda_count_devices (GError **error)
{
  const char *visible = g_getenv ("CUDA_VISIBLE_DEVICES");
  g_autofree char *shown = wf_text_dup_line (visible != NULL ? visible : "", 80);
  int count = 0, driver = 0;
  const cudaError_t status = cudaGetDeviceCount (&count);

  if (status == cudaSuccess && count > 0)
    return count;

  cudaDriverGetVersion (&driver);
  if (visible != NULL && *visible == '\0')
    wf_unavailable (error, "CUDA_VISIBLE_DEVICES is empty, which hides every GPU. Unset it");
  else if (status == cudaErrorStubLibrary || (status == cudaErrorInsufficientDriver && driver == 0))
    {
      wf_unavailable (error,
                      "no NVIDIA driver was found. Only validating, tracing and tuning need a GPU");
      wf_error_suggest (error, WF_REMEDY_CHOOSE_HOST);
    }
  else if (status == cudaErrorInsufficientDriver)
    wf_unavailable (error,
                    "the NVIDIA driver is too old: it supports CUDA %s, and this warpfit was built "
                    "with %s. Update the driver, or build with an older toolkit (12.0 or later)",
                    wf_word_cuda_version (driver).text, wf_word_cuda_version (CUDART_VERSION).text);
  else if (status != cudaSuccess && status != cudaErrorNoDevice)
    wf_cuda_check (status, "start", error);
  else if (visible != NULL)
    wf_unavailable (error, "CUDA_VISIBLE_DEVICES is “%s”, which names no GPU here", shown);
  else
    wf_unavailable (error, "the NVIDIA driver finds no GPU");
  return 0;
}

/* The runtime tells only which CUDA version the driver supports, so the driver's own version is
 * read from /proc. */
static void
read_driver_version (WfDevice *device)
{
  g_autoptr (GRegex) pattern = g_regex_new ("\\s(\\d{3,}(\\.\\d+)+)\\s", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *text = NULL;
  g_autofree char *version = NULL;

  if (!g_file_get_contents ("/proc/driver/nvidia/version", &text, NULL, NULL)
      || !g_regex_match (pattern, text, 0, &match))
    return;
  version = g_match_info_fetch (match, 1);
  g_strlcpy (device->driver, version, sizeof device->driver);
}

gboolean
wf_cuda_describe (int index, WfDevice *out_device, WfArch *out_arch, GError **error)
{
  struct cudaDeviceProp p;
  int driver = 0;

  if (!wf_cuda_check (cudaGetDeviceProperties (&p, index), "describe itself", error)
      || !wf_cuda_check (cudaDriverGetVersion (&driver), "describe its driver", error))
    return FALSE;

  *out_device = (WfDevice){
    .index = index,
    .cc = p.major * 10 + p.minor,
    .sm_count = p.multiProcessorCount,
    .max_warps_per_sm = p.maxThreadsPerMultiProcessor / WF_WARP_SIZE,
    .memory_bytes = (gint64)p.totalGlobalMem,
  };
  g_strlcpy (out_device->name, p.name, sizeof out_device->name);
  g_strlcpy (out_device->driver_cuda, wf_word_cuda_version (driver).text,
             sizeof out_device->driver_cuda);
  g_strlcpy (out_device->runtime_cuda, wf_word_cuda_version (CUDART_VERSION).text,
             sizeof out_device->runtime_cuda);
  read_driver_version (out_device);

  *out_arch = (WfArch){
    .max_warps_per_sm = p.maxThreadsPerMultiProcessor / WF_WARP_SIZE,
    .max_blocks_per_sm = p.maxBlocksPerMultiProcessor,
    .max_threads_per_block = p.maxThreadsPerBlock,
    .max_block = { p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2] },
    .max_grid = { p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2] },
    .registers_per_sm = p.regsPerMultiprocessor,
    .max_registers_per_block = p.regsPerBlock,
    .max_shared_per_sm = (int)p.sharedMemPerMultiprocessor,
    .default_max_shared_per_block = (int)p.sharedMemPerBlock,
    /* A device without the opt-in may report 0 for it. */
    .optin_max_shared_per_block = (int)MAX (p.sharedMemPerBlockOptin, p.sharedMemPerBlock),
    .reserved_shared_per_block = (int)p.reservedSharedMemPerBlock,
    .max_cluster_portable = p.clusterLaunch,
  };
  wf_arch_set_cc (out_arch, out_device->cc);
  return TRUE;
}
