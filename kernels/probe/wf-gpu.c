/* Launches probes on a real GPU. */

#include "probe/wf-gpu.h"

#include "base/wf-error.h"
#include "driver/wf-cuda.h"
#include "probe/wf-modules.h"

/* The driver numbers its errors as the runtime does, and they are reported by the runtime's names.
 * It numbers its cache preferences as we do. */
#define SAME(a, b) G_STATIC_ASSERT ((int)(a) == (int)(b))
SAME (CUDA_ERROR_INVALID_PTX, cudaErrorInvalidPtx);
SAME (CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, cudaErrorLaunchOutOfResources);
SAME (CU_FUNC_CACHE_PREFER_SHARED, WF_CACHE_SHARED);
SAME (CU_FUNC_CACHE_PREFER_L1, WF_CACHE_L1);
SAME (CU_FUNC_CACHE_PREFER_EQUAL, WF_CACHE_EQUAL);

/* The grid has this many more blocks per SM than the device says it can hold, so that every SM
 * fills. */
#define SURPLUS_BLOCKS 2

/* The workload's buffer, in multiples of the L2 cache and in bytes. */
#define WANTED_CACHES 64
#define NEEDED_CACHES 8
#define WANTED_BUFFER_BYTES ((gsize)1 << 28)
#define NEEDED_BUFFER_BYTES ((gsize)1 << 25)
#define MAX_BUFFER_BYTES ((gsize)1 << 31)

typedef struct
{
  WfProbeBackend backend;
  WfModules *modules;
  WfProbeCounters *device_counters, counters;

  guint8 *buffer; /* Made on first use. */
  gsize buffer_bytes;
  /* Each run continues where the last one ended, so that its data is not cached. */
  guint64 buffer_offset;
} Gpu;

/* Errors that reject one launch and leave the context sound. */
static gboolean
is_refusal (cudaError_t status)
{
  return status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration
         || status == cudaErrorLaunchOutOfResources || status == cudaErrorInvalidClusterSize
         || status == cudaErrorNotSupported;
}

/* A compiled probe is reused for many launches, so every attribute is set each time. If the opt-in
 * to more shared memory is refused, the launch is still tried, so that its own refusal is what is
 * reported. */
static gboolean
configure (const Gpu *self, const WfModule *module, const WfDemand *demand, GError **error)
{
  const WfArch *properties = &self->backend.properties;
  const int without_opt_in = properties->default_max_shared_per_block - demand->static_smem;
  const int percent = demand->carveout_percent != WF_UNKNOWN ? demand->carveout_percent
                                                             : CU_SHAREDMEM_CARVEOUT_DEFAULT;
  const CUresult statuses[] = {
    wf_driver.set_attribute (module->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             MAX (demand->dynamic_smem, without_opt_in)),
    wf_driver.set_attribute (module->function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                             percent),
    wf_driver.set_cache (module->function, (CUfunc_cache)demand->cache),
    properties->max_cluster_portable == 0
        ? CUDA_SUCCESS
        : wf_driver.set_attribute (module->function,
                                   CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    if (!is_refusal ((cudaError_t)statuses[i])
        && !wf_cuda_check ((cudaError_t)statuses[i], "set up a probe", error))
      return FALSE;
  return TRUE;
}

/* The result borrows @cluster. */
static CUlaunchConfig
plan_grid (const Gpu *self, const WfDemand *demand, int blocks_per_sm, CUlaunchAttribute *cluster)
{
  const guint size = MAX (demand->cluster, 1);
  const guint blocks = blocks_per_sm * self->backend.device.sm_count;
  const WfShape shape = demand->shape.x > 0 ? demand->shape : (WfShape){ demand->threads, 1, 1 };

  *cluster = (CUlaunchAttribute){ .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                  .value.clusterDim = { size, 1, 1 } };
  return (CUlaunchConfig){
    .gridDimX = (blocks + size - 1) / size * size,
    .gridDimY = 1,
    .gridDimZ = 1,
    .blockDimX = shape.x,
    .blockDimY = MAX (shape.y, 1),
    .blockDimZ = MAX (shape.z, 1),
    .sharedMemBytes = demand->dynamic_smem,
    .attrs = demand->cluster > 0 ? cluster : NULL,
    .numAttrs = demand->cluster > 0,
  };
}

/* Runs the kernel to its end and fetches its counters. */
static cudaError_t
run (Gpu *self, const WfModule *module, const CUlaunchConfig *config, WfPtxArguments arguments)
{
  void *parameters[] = { &arguments };
  cudaError_t status = cudaMemsetAsync (self->device_counters, 0, sizeof (WfProbeCounters), NULL);

  arguments.counters = (guintptr)self->device_counters;
  if (status == cudaSuccess)
    status = (cudaError_t)wf_driver.launch (config, module->function, parameters, NULL);
  if (status == cudaSuccess)
    status = cudaMemcpy (&self->counters, self->device_counters, sizeof (WfProbeCounters),
                         cudaMemcpyDeviceToHost);
  return status;
}

/* Programs ask the runtime, so its answer is the one to compare with. An older runtime refuses
 * kernels that nvcc did not register, and leaves only the driver's answer. */
static void
ask_runtime (const WfModule *module, const CUlaunchConfig *config, int threads, WfCount *count)
{
  int *blocks = &count->runtime_blocks;

  if (CUDART_VERSION >= 13000
          ? cudaOccupancyMaxActiveBlocksPerMultiprocessor (blocks, module->entry, threads,
                                                           config->sharedMemBytes)
                != cudaSuccess
          : wf_driver.count_blocks (blocks, module->function, threads, config->sharedMemBytes)
                != CUDA_SUCCESS)
    *blocks = WF_UNKNOWN;
  if (config->numAttrs > 0
      && wf_driver.count_clusters (&count->clusters, module->function, config) != CUDA_SUCCESS)
    count->clusters = WF_UNKNOWN;
}

/* The count is valid if no block was preempted, and one of the fullest SMs had all its blocks
 * within the first half of the hold. */
static void
read_counters (const WfProbeCounters *counters, int hold_clocks, WfCount *count)
{
  gboolean preempted = FALSE, settled = FALSE;

  count->blocks = count->sms = 0;
  for (const WfSlot *slot = counters->slots; slot < counters->slots + WF_N_SLOTS; slot++)
    {
      const gboolean early = slot->last_clocks < (guint)hold_clocks / 2;

      count->sms += slot->blocks > 0;
      preempted |= slot->last_clocks == WF_SLOT_PREEMPTED;
      if ((int)slot->blocks >= count->blocks)
        settled = early || (settled && (int)slot->blocks == count->blocks);
      count->blocks = MAX (count->blocks, (int)slot->blocks);
    }
  count->outcome = settled && !preempted ? WF_OUTCOME_RAN : WF_OUTCOME_DISTURBED;
}

static gboolean
count_blocks (WfProbeBackend *backend, const WfProbe *probe, int hold_clocks, WfCount *out,
              GError **error)
{
  Gpu *self = (Gpu *)backend;
  CUlaunchAttribute cluster;
  const CUlaunchConfig config = plan_grid (
      self, &probe->demand, backend->properties.max_blocks_per_sm + SURPLUS_BLOCKS, &cluster);
  const WfModule *module = wf_modules_get (self->modules, probe);
  cudaError_t status;

  *out = WF_NO_COUNT (WF_OUTCOME_UNBUILT);
  if (module->status == CUDA_ERROR_INVALID_PTX)
    {
      out->refusal = cudaGetErrorName (cudaErrorInvalidPtx);
      return TRUE;
    }
  if (!wf_cuda_check ((cudaError_t)module->status, "compile a probe", error)
      || !configure (self, module, &probe->demand, error))
    return FALSE;

  out->registers = module->registers;
  out->static_smem = module->static_smem;
  ask_runtime (module, &config, probe->demand.threads, out);
  status = run (self, module, &config, (WfPtxArguments){ .hold_clocks = hold_clocks });
  if (is_refusal (status))
    {
      out->outcome = WF_OUTCOME_REFUSED;
      out->refusal = cudaGetErrorName (status);
      return TRUE;
    }
  if (!wf_cuda_check (status, "run a probe", error))
    return FALSE;
  read_counters (&self->counters, hold_clocks, out);
  return TRUE;
}

static gboolean
make_buffer (Gpu *self, GError **error)
{
  static const char action[] = "hold a buffer well beyond its L2 cache";
  size_t free_bytes, total_bytes;
  gsize bytes;
  void *buffer = NULL;
  int cache_bytes;

  if (!wf_cuda_check (cudaMemGetInfo (&free_bytes, &total_bytes), action, error)
      || !wf_cuda_check (
          cudaDeviceGetAttribute (&cache_bytes, cudaDevAttrL2CacheSize, self->backend.device.index),
          action, error))
    return FALSE;

  bytes = CLAMP ((gsize)cache_bytes * WANTED_CACHES, WANTED_BUFFER_BYTES, MAX_BUFFER_BYTES);
  bytes = MIN (bytes, free_bytes / 2);
  if (bytes < MAX ((gsize)cache_bytes * NEEDED_CACHES, NEEDED_BUFFER_BYTES))
    return wf_cuda_check (cudaErrorMemoryAllocation, action, error);
  if (!wf_cuda_check (cudaMalloc (&buffer, bytes), action, error))
    return FALSE;

  self->buffer = buffer;
  self->buffer_bytes = bytes;
  return wf_cuda_check (cudaMemset (buffer, 0x5a, bytes), action, error);
}

static gboolean
time_workload (WfProbeBackend *backend, const WfProbe *probe, int blocks, int clocks, WfSample *out,
               GError **error)
{
  Gpu *self = (Gpu *)backend;
  CUlaunchAttribute cluster;
  const CUlaunchConfig config = plan_grid (self, &probe->demand, blocks, &cluster);
  const WfModule *module = wf_modules_get (self->modules, probe);
  const guint step = config.gridDimX * config.blockDimX * probe->operations * WF_PROBE_LOAD_BYTES;
  WfPtxArguments arguments = { .work_clocks = clocks };

  if (probe->workload == WF_WORKLOAD_MEMORY)
    {
      if (self->buffer == NULL && !make_buffer (self, error))
        return FALSE;
      arguments.buffer = (guintptr)self->buffer;
      arguments.limit = self->buffer_bytes / step * step;
      arguments.offset = self->buffer_offset % arguments.limit / step * step;
    }

  if (!wf_cuda_check ((cudaError_t)module->status, "compile a probe", error)
      || !configure (self, module, &probe->demand, error)
      || !wf_cuda_check (run (self, module, &config, arguments), "time a kernel", error))
    return FALSE;
  self->buffer_offset = arguments.offset + self->counters.most_iterations * step;
  out->iterations = (gint64)self->counters.warp_iterations * WF_WARP_SIZE;
  out->ns = (gint64)(self->counters.end_ns - ~self->counters.inverted_start_ns);
  return TRUE;
}

static void
prepare (WfProbeBackend *backend, const WfProbe *probes, gsize n_probes)
{
  wf_modules_prepare (((Gpu *)backend)->modules, probes, n_probes);
}

static void
free_gpu (WfProbeBackend *backend)
{
  Gpu *self = (Gpu *)backend;

  g_clear_pointer (&self->modules, wf_modules_free);
  g_clear_pointer (&self->buffer, cudaFree);
  g_clear_pointer (&self->device_counters, cudaFree);
  g_free (self);
}

WfProbeBackend *
wf_gpu_open (int index, GError **error)
{
  const int n_devices = wf_cuda_count_devices (error);
  g_autoptr (WfProbeBackend) backend = NULL;
  void *counters = NULL;
  Gpu *self;

  if (n_devices == 0)
    return NULL;
  if (index < 0 || index >= n_devices)
    {
      wf_unavailable (error, "there is no device %d: “warpfit list devices” shows %s, from 0 up",
                      index, WF_PLURAL (n_devices, "GPU"));
      return NULL;
    }

  self = g_new0 (Gpu, 1);
  backend = &self->backend;
  *backend = (WfProbeBackend){
    .prepare = prepare, .count = count_blocks, .time = time_workload, .free = free_gpu
  };
  if (!wf_cuda_describe (index, &backend->device, &backend->properties, error)
      || !wf_driver_start (error)
      || !wf_cuda_check (cudaSetDevice (index), "start a context", error)
      || !wf_cuda_check (cudaMalloc (&counters, sizeof (WfProbeCounters)), "start a context",
                         error))
    return NULL;

  self->device_counters = counters;
  self->modules = wf_modules_new (&backend->device);
  return g_steal_pointer (&backend);
}

GArray *
wf_gpu_list (GError **error)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof (WfDevice));

  g_array_set_size (devices, wf_cuda_count_devices (error));
  for (guint i = 0; i < devices->len; i++)
    if (!wf_cuda_describe (i, &g_array_index (devices, WfDevice, i), &(WfArch){ 0 }, error))
      return NULL;
  return devices->len > 0 ? g_steal_pointer (&devices) : NULL;
}
