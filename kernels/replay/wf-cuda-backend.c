#include "replay/wf-cuda-backend.h"

#include "base/wf-error.h"
#include "driver/wf-injection.h"
#include "kernel/tuning/wf-variant.h"
#include "replay/wf-addresses.h"
#include "replay/wf-tools.h"

#include <string.h>

/* No kernel is quicker than this, so a shorter time is an error of measurement and is raised to
 * it. */
#define LEAST_NS 500

typedef struct
{
  WfReplayBackend backend;
  WfTools tools;
} Gpu;

struct WfDeviceKernel
{
  CUmodule module;
  CUfunction function;
};

#define TRY(call) (self->error == NULL && wf_driver_check (wf_driver.call, &self->error))

static guint64
allocate (WfReplayBackend *self, guint64 length)
{
  CUdeviceptr address;

  return self->error == NULL && wf_driver.allocate (&address, length) == CUDA_SUCCESS ? address : 0;
}

static void
write_memory (WfReplayBackend *self, guint64 address, gconstpointer bytes, gsize length)
{
  (void)TRY (write (address, bytes, length));
}

static void
read_memory (WfReplayBackend *self, guint64 address, gpointer out, gsize length)
{
  (void)TRY (read (out, address, length));
}

static void
copy (WfReplayBackend *self, guint64 to, guint64 from, guint64 length)
{
  (void)TRY (copy (to, from, length, NULL));
}

static void
clear (WfReplayBackend *self, guint64 address, guint64 length)
{
  (void)TRY (fill (address, 0, length, NULL));
}

static void
digest (WfReplayBackend *self, const WfDeviceRange *ranges, guint n_ranges, guint64 *out)
{
  wf_tools_digest (&((Gpu *)self)->tools, ranges, n_ranges, out, &self->error);
}

/* A kernel is never unloaded, as the process ends soon. */
static WfDeviceKernel *
load (WfReplayBackend *self, GBytes *image, const char *name, GError **error)
{
  WfDeviceKernel kernel;

  if (!wf_driver_check (wf_driver.load_module (&kernel.module, g_bytes_get_data (image, NULL)),
                        error)
      || !wf_driver_check (wf_driver.get_function (&kernel.function, kernel.module, name), error))
    return NULL;
  return g_memdup2 (&kernel, sizeof kernel);
}

static guint64
find_variable (WfReplayBackend *self, WfDeviceKernel *kernel, const char *name, guint64 length)
{
  CUdeviceptr address;
  size_t size;

  return wf_driver.get_variable (&address, &size, kernel->module, name) == CUDA_SUCCESS
                 && size == length
             ? address
             : 0;
}

/* Errors are ignored here, because a setting that is refused makes the launch fail too. WfCache has
 * the same values as CUfunc_cache. */
static void
configure (CUfunction function, const WfDeviceLaunch *launch)
{
  wf_driver.set_attribute (function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                           launch->dynamic_smem);
  wf_driver.set_attribute (function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                           launch->carveout_percent);
  wf_driver.set_attribute (function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  if (launch->cache != WF_CACHE_NONE)
    wf_driver.set_cache (function, (CUfunc_cache)launch->cache);
}

static WfDeviceFit
fit (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch)
{
  WfDeviceFit result = { 0 };

  configure (kernel->function, launch);
  wf_driver.get_attribute (&result.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, kernel->function);
  wf_driver.get_attribute (&result.static_smem, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                           kernel->function);
  wf_driver.count_blocks (&result.blocks_per_sm, kernel->function,
                          (int)wf_shape_get_volume (launch->block), launch->dynamic_smem);
  return result;
}

static CUresult
enqueue (CUfunction function, const WfDeviceLaunch *launch)
{
  const WfShape grid = launch->grid, block = launch->block, cluster = launch->cluster;
  CUlaunchAttribute attributes[2];
  CUlaunchConfig config = {
    grid.x, grid.y, grid.z, block.x, block.y, block.z, launch->dynamic_smem, .attrs = attributes
  };
  size_t length = launch->parameter_bytes;
  gpointer extra[] = { CU_LAUNCH_PARAM_BUFFER_POINTER, (gpointer)launch->parameters,
                       CU_LAUNCH_PARAM_BUFFER_SIZE, &length, CU_LAUNCH_PARAM_END };

  if (cluster.x > 0)
    attributes[config.numAttrs++]
        = (CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                               .value.clusterDim = { cluster.x, cluster.y, cluster.z } };
  if (launch->is_cooperative)
    attributes[config.numAttrs++]
        = (CUlaunchAttribute){ CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1 };
  return wf_driver.launch (&config, function, NULL, length > 0 ? extra : NULL);
}

static gint64
run (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch)
{
  WfTools *tools = &((Gpu *)self)->tools;
  gboolean is_accepted;
  double ns;

  configure (kernel->function, launch);
  wf_tools_start_watch (tools, &self->error);
  is_accepted = self->error == NULL && enqueue (kernel->function, launch) == CUDA_SUCCESS;
  ns = wf_tools_stop_watch (tools, &self->error);
  return is_accepted && self->error == NULL ? MAX ((gint64)ns, LEAST_NS) : WF_UNKNOWN;
}

static gboolean
is_shared (WfReplayBackend *self)
{
  return wf_tools_sense_sharing (&((Gpu *)self)->tools, &self->error);
}

static int
ask (int device, CUdevice_attribute attribute)
{
  int value = 0;

  wf_driver.get_device_attribute (&value, attribute, device);
  return value;
}

/* The program's own GPU, or else the first of its architecture; WF_UNKNOWN if there is none. */
static int
choose_device (const WfCaptureHeader *header, int cc)
{
  int count = 0, chosen = WF_UNKNOWN;

  wf_driver.count_devices (&count);
  for (int device = 0; device < count; device++)
    {
      const int own_cc = ask (device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10
                         + ask (device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
      CUuuid uuid = { 0 };

      wf_driver.get_device_uuid (&uuid, device);
      if (own_cc == cc && (chosen == WF_UNKNOWN || memcmp (&uuid, header->uuid, sizeof uuid) == 0))
        chosen = device;
    }
  return chosen;
}

static gboolean
check_memory (guint64 needed_bytes, GError **error)
{
  size_t free_bytes, total_bytes;
  g_autofree char *needed = g_format_size (needed_bytes), *available = NULL;

  if (!wf_driver_check (wf_driver.get_memory_info (&free_bytes, &total_bytes), error))
    return FALSE;
  available = g_format_size (free_bytes);
  return free_bytes >= needed_bytes
         || wf_unavailable (error, "it needs %s of GPU memory, and %s are free", needed, available);
}

static gboolean
open_device (Gpu *gpu, const WfLayout *layout, int cc, guint64 spare_bytes, GError **error)
{
  const WfCaptureHeader *header = &layout->capture->header;
  const int device = choose_device (header, cc);
  CUcontext context;

  if (device == WF_UNKNOWN)
    return wf_unavailable (error, "it was captured on a GPU of sm_%d, and there is none here", cc);
  wf_driver.get_device_name (gpu->backend.name, sizeof gpu->backend.name - 1, device);
  gpu->backend.sm_count = ask (device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  gpu->backend.cache_bytes = ask (device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  return wf_driver_check (wf_driver.retain_context (&context, device), error)
         && wf_driver_check (wf_driver.set_context (context), error)
         && wf_driver_check (wf_driver.set_limit (CU_LIMIT_STACK_SIZE, header->stack_bytes), error)
         && check_memory (layout->total_bytes + spare_bytes, error)
         && wf_addresses_map (layout, device, &gpu->backend.has_moved_memory, error)
         && wf_tools_init (&gpu->tools, error);
}

WfReplayBackend *
wf_cuda_backend_open (const WfLayout *layout, int cc, guint64 spare_bytes, GError **error)
{
  static Gpu gpu = { { .allocate = allocate,
                       .write = write_memory,
                       .read = read_memory,
                       .copy = copy,
                       .clear = clear,
                       .digest = digest,
                       .load = load,
                       .find_variable = find_variable,
                       .fit = fit,
                       .run = run,
                       .is_shared = is_shared } };

  return wf_driver_start (error) && wf_injection_check_no_mps (error)
                 && wf_addresses_reserve (layout, error)
                 && open_device (&gpu, layout, cc, spare_bytes, error)
             ? &gpu.backend
             : NULL;
}
