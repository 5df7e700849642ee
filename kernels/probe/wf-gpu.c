/* Launches probes through the CUDA runtime. */

#include "probe/wf-gpu.h"

#include "base/wf-error.h"
#include "driver/wf-cuda.h"
#include "probe/wf-modules.h"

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
  WfBench bench;
  WfModules *modules;
  WfProbeCounters *device_counters, counters;

  guint8 *buffer; /* Made on first launch. */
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
configure (const Gpu *self, const WfFunction *function, const WfDemand *demand, GError **error)
{
  static const enum cudaFuncCache preferences[] = {
    [WF_CACHE_NONE] = cudaFuncCachePreferNone,
    [WF_CACHE_SHARED] = cudaFuncCachePreferShared,
    [WF_CACHE_L1] = cudaFuncCachePreferL1,
    [WF_CACHE_EQUAL] = cudaFuncCachePreferEqual,
  };
  const WfArch *properties = &self->bench.properties;
  const int without_opt_in = properties->default_max_shared_per_block - demand->static_smem;
  const int percent = demand->carveout_percent != WF_UNKNOWN ? demand->carveout_percent
                                                             : cudaSharedmemCarveoutDefault;
  const cudaError_t statuses[] = {
    wf_function_set (function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                     MAX (demand->dynamic_smem, without_opt_in)),
    wf_function_set (function, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
    wf_function_set_cache (function, preferences[demand->cache]),
    properties->max_cluster_portable == 0
        ? cudaSuccess
        : wf_function_set (function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    if (!is_refusal (statuses[i]) && !wf_cuda_check (statuses[i], "set up a probe", error))
      return FALSE;
  return TRUE;
}

/* The result borrows @cluster. */
static cudaLaunchConfig_t
plan_grid (const Gpu *self, const WfDemand *demand, int blocks_per_sm, cudaLaunchAttribute *cluster)
{
  const guint size = MAX (demand->cluster, 1);
  const guint blocks = blocks_per_sm * self->bench.device.sm_count;
  const WfShape shape = demand->shape.x > 0 ? demand->shape : (WfShape){ demand->threads, 1, 1 };

  *cluster = (cudaLaunchAttribute){ .id = cudaLaunchAttributeClusterDimension,
                                    .val.clusterDim = { size, 1, 1 } };
  return (cudaLaunchConfig_t){
    .gridDim = { (blocks + size - 1) / size * size, 1, 1 },
    .blockDim = { shape.x, MAX (shape.y, 1), MAX (shape.z, 1) },
    .dynamicSmemBytes = demand->dynamic_smem,
    .attrs = cluster,
    .numAttrs = demand->cluster > 0,
  };
}

/* Runs the kernel to its end and fetches its counters. */
static cudaError_t
run (Gpu *self, const WfFunction *function, const cudaLaunchConfig_t *config,
     WfPtxArguments arguments)
{
  void *parameters[] = { &arguments };
  cudaError_t status = cudaMemsetAsync (self->device_counters, 0, sizeof (WfProbeCounters), NULL);

  arguments.counters = (guintptr)self->device_counters;
  if (status == cudaSuccess)
    status = wf_function_launch (function, config, parameters);
  if (status == cudaSuccess)
    status = cudaMemcpy (&self->counters, self->device_counters, sizeof (WfProbeCounters),
                         cudaMemcpyDeviceToHost);
  return status;
}

static void
ask_runtime (const WfFunction *function, const cudaLaunchConfig_t *config, int threads,
             WfCount *count)
{
  if (wf_function_ask_blocks (function, threads, config->dynamicSmemBytes, &count->runtime_blocks)
      != cudaSuccess)
    count->runtime_blocks = WF_UNKNOWN;
  if (config->numAttrs > 0
      && wf_function_ask_clusters (function, config, &count->clusters) != cudaSuccess)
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
count_blocks (WfBench *bench, const WfProbe *probe, int hold_clocks, WfCount *out, GError **error)
{
  Gpu *self = (Gpu *)bench;
  cudaLaunchAttribute cluster;
  const cudaLaunchConfig_t config = plan_grid (
      self, &probe->demand, bench->properties.max_blocks_per_sm + SURPLUS_BLOCKS, &cluster);
  const WfModule *module = wf_modules_get (self->modules, probe);
  cudaError_t status;

  *out = WF_NO_COUNT (WF_OUTCOME_UNBUILT);
  if (module->status == cudaErrorInvalidPtx)
    {
      out->refusal = cudaGetErrorName (module->status);
      return TRUE;
    }
  if (!wf_cuda_check (module->status, "compile a probe", error)
      || !configure (self, module->function, &probe->demand, error))
    return FALSE;

  out->registers = module->attributes.numRegs;
  out->static_smem = (int)module->attributes.sharedSizeBytes;
  ask_runtime (module->function, &config, probe->demand.threads, out);
  status = run (self, module->function, &config, (WfPtxArguments){ .hold_clocks = hold_clocks });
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
          cudaDeviceGetAttribute (&cache_bytes, cudaDevAttrL2CacheSize, self->bench.device.index),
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
time_workload (WfBench *bench, const WfProbe *probe, int blocks, int clocks, WfSample *out,
               GError **error)
{
  Gpu *self = (Gpu *)bench;
  cudaLaunchAttribute cluster;
  const cudaLaunchConfig_t config = plan_grid (self, &probe->demand, blocks, &cluster);
  const WfModule *module = wf_modules_get (self->modules, probe);
  const guint step = config.gridDim.x * config.blockDim.x * probe->operations * WF_PROBE_LOAD_BYTES;
  WfPtxArguments arguments = { .work_clocks = clocks };

  if (probe->workload == WF_WORKLOAD_MEMORY)
    {
      if (self->buffer == NULL && !make_buffer (self, error))
        return FALSE;
      arguments.buffer = (guintptr)self->buffer;
      arguments.limit = self->buffer_bytes / step * step;
      arguments.offset = self->buffer_offset % arguments.limit / step * step;
    }

  if (!wf_cuda_check (module->status, "compile a probe", error)
      || !configure (self, module->function, &probe->demand, error)
      || !wf_cuda_check (run (self, module->function, &config, arguments), "time a kernel", error))
    return FALSE;
  self->buffer_offset = arguments.offset + self->counters.most_iterations * step;
  out->iterations = (gint64)self->counters.warp_iterations * WF_WARP_SIZE;
  out->ns = (gint64)(self->counters.end_ns - ~self->counters.inverted_start_ns);
  return TRUE;
}

static void
prepare (WfBench *bench, const WfProbe *probes, gsize n_probes)
{
  wf_modules_prepare (((Gpu *)bench)->modules, probes, n_probes);
}

static void
free_gpu (WfBench *bench)
{
  Gpu *self = (Gpu *)bench;

  g_clear_pointer (&self->modules, wf_modules_free);
  g_clear_pointer (&self->buffer, cudaFree);
  g_clear_pointer (&self->device_counters, cudaFree);
  g_free (self);
}

WfBench *
wf_gpu_open (int index, GError **error)
{
  const int n_devices = wf_cuda_count_devices (error);
  g_autoptr (WfBench) bench = NULL;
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
  bench = &self->bench;
  *bench = (WfBench){
    .prepare = prepare, .count = count_blocks, .time = time_workload, .free = free_gpu
  };
  if (!wf_cuda_describe (index, &bench->device, error)
      || !wf_cuda_read_properties (index, &bench->properties, error)
      || !wf_cuda_check (cudaSetDevice (index), "start a context", error)
      || !wf_cuda_check (cudaMalloc (&counters, sizeof (WfProbeCounters)), "start a context",
                         error))
    return NULL;

  self->device_counters = counters;
  self->modules = wf_modules_new (&bench->device);
  return g_steal_pointer (&bench);
}

GArray *
wf_gpu_list (GError **error)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof (WfDevice));

  g_array_set_size (devices, wf_cuda_count_devices (error));
  for (guint i = 0; i < devices->len; i++)
    if (!wf_cuda_describe (i, &g_array_index (devices, WfDevice, i), error))
      return NULL;
  return devices->len > 0 ? g_steal_pointer (&devices) : NULL;
}
