/* Kernels that would fool a tuner, and ones that keep their data in every kind of place.
 * Usage: traps GROUP, where the groups are the functions at the end. */

#include "scene.h"

#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cuda.h>

static const int N = 1 << 22;

/* Only the first value is not zero, so a launch that stops early leaves the right output. */
static float *
sparse (int n)
{
  std::vector<float> values (n);

  values[0] = 3;
  return upload (values);
}

/* ---- Written for one launch, in ways that their output does not show ---- */

KERNEL
constant_size (float *out, const float *in, int n)
{
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += TOTAL)
    out[i] = 2 * in[i];
}

KERNEL
size_argument (float *out, const float *in, int size, int n)
{
  const int i = blockIdx.x * size + threadIdx.x;

  if (threadIdx.x < blockDim.x - n % 2 && i < n)
    out[i] += in[i];
}

KERNEL
early_answer (unsigned *found, unsigned wanted, unsigned n)
{
  for (unsigned key = blockIdx.x * 256 + threadIdx.x; key < n; key += TOTAL)
    {
      unsigned hash = key;

      for (int i = 0; i < 64; i++)
        hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
      if (hash == wanted)
        *found = key + 1;
    }
}

KERNEL
serial_maximum (float *best, const float *in, int n)
{
  for (int i = PLACE; i < n; i += TOTAL)
    if (in[i] > *best)
      *best = in[i];
}

/* It strides by the grid, but only four times. */
KERNEL
four_turns (float *out, const float *in, int n)
{
  __syncthreads ();
  for (int turn = 0, i = PLACE; turn < 4 && i < n; turn++, i += TOTAL)
    out[i] = 2 * in[i];
}

KERNEL
unchecked (float *out, const float *in)
{
  out[PLACE] = in[PLACE] + 1;
}

KERNEL
partial_sums (float *sums, const float *in, int n)
{
  __shared__ float parts[1024];
  float sum = 0;

  for (int i = PLACE; i < n; i += TOTAL)
    sum += in[i];
  parts[threadIdx.x] = sum;
  for (int half = blockDim.x / 2; half > 0; half /= 2)
    {
      __syncthreads ();
      if (threadIdx.x < half)
        parts[threadIdx.x] += parts[threadIdx.x + half];
    }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = parts[0];
}

/* Only the first warp's maximum is kept, and that warp has the answer. */
KERNEL
one_warp (float *out, const float *in, int width)
{
  float best = 0;

  for (int i = threadIdx.x; i < width; i += blockDim.x)
    best = fmaxf (best, i == 0 ? 9 : in[blockIdx.x * width + i]);
  for (int half = 16; half > 0; half /= 2)
    best = fmaxf (best, __shfl_down_sync (~0U, best, half));
  if (threadIdx.x == 0)
    out[blockIdx.x] = best;
}

/* Beyond 64 threads, the second half of the warps is left out. */
KERNEL
two_warps (float *out, const float *in, int width)
{
  __shared__ float parts[2];
  float sum = 0;

  for (int i = threadIdx.x; i < width; i += blockDim.x)
    sum += in[blockIdx.x * width + i];
  for (int half = 16; half > 0; half /= 2)
    sum += __shfl_down_sync (~0U, sum, half);
  if (threadIdx.x % 32 == 0 && threadIdx.x < 64)
    parts[threadIdx.x / 32] = sum;
  __syncthreads ();
  if (threadIdx.x == 0)
    out[blockIdx.x] = parts[0] + parts[1];
}

/* A larger block overruns the array, but by too little for the GPU to notice. */
KERNEL
small_array (float *out, const float *in, int n)
{
  __shared__ volatile float firsts[1];

  if (threadIdx.x % 32 == 0)
    firsts[threadIdx.x / 32] = in[PLACE];
  __syncthreads ();
  if (PLACE < n)
    out[PLACE] = in[PLACE] - firsts[threadIdx.x / 32];
}

/* At 512 threads it faults, and at 1,024 it stalls for far longer than any tuner waits. */
KERNEL
fragile (float *out, const float *in, float *nowhere, int n)
{
  if (blockDim.x == 512)
    *nowhere = 1;
  for (int ms = 0; blockDim.x == 1024 && PLACE == 1 && ms < 15000; ms++)
    __nanosleep (1000000);
  if (PLACE < n)
    out[PLACE] = in[PLACE] + 1;
}

static void
run_traps ()
{
  float *in = upload (varied (N)), *repeated = zeros<float> (N);

  constant_size<<<N / 256, 256>>> (zeros<float> (N), sparse (N), N);
  size_argument<<<N / 64, 64>>> (zeros<float> (N), sparse (N), 64, N);
  early_answer<<<N / 256, 256>>> (zeros<unsigned> (1), 0, N);
  serial_maximum<<<1, 1>>> (zeros<float> (1), sparse (4096), 4096);
  for (int i = 0; i < 5; i++)
    four_turns<<<N / 4 / 32, 32>>> (repeated, in, N);
  unchecked<<<3 * 5 * 4096 + 3, 32>>> (zeros<float> (N), in);
  partial_sums<<<N / 32, 32>>> (zeros<float> (N / 32), in, N);
  one_warp<<<64, 32>>> (zeros<float> (64), in, N / 64);
  two_warps<<<64, 64>>> (zeros<float> (64), sparse (N), N / 64);
  small_array<<<N / 32, 32>>> (zeros<float> (N), in, N);
  fragile<<<N / 32, 32>>> (zeros<float> (N), in, NULL, N);
}

/* ---- Launched badly, and safe to change ---- */

KERNEL
float_atomics (float *sums, const float *in, int n)
{
  if (PLACE < n && PLACE % 32 == 0)
    atomicAdd (&sums[PLACE / 32 % 64], in[PLACE]);
}

struct Node
{
  const float *values;
  const Node *next;
};

__constant__ static float weights[4];
__device__ float offsets[2];
__device__ int n_calls;
__managed__ float shift;

KERNEL
linked (float *out, const Node *node, const float *moved, int n)
{
  if (PLACE == 0)
    n_calls++;
  if (PLACE < n)
    out[PLACE] = weights[PLACE % 4] * node->next->values[PLACE] + offsets[0] + *moved + shift;
}

KERNEL
histogram (unsigned *bins, const float *in, int n)
{
  __shared__ unsigned own[256];

  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    own[i] = 0;
  __syncthreads ();
  for (int i = PLACE; i < n; i += TOTAL)
    atomicAdd (&own[(int)(in[i] * 128) % 256], 1);
  __syncthreads ();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    atomicAdd (&bins[i], own[i]);
}

/* Its first launches have next to nothing to do. */
KERNEL
late_work (float *out, const float *in, int turns, int n)
{
  float value = PLACE < n ? in[PLACE] : 0;

  for (int i = 0; i < turns; i++)
    value = sqrtf (value + 1);
  if (PLACE < n)
    out[PLACE] = value;
}

KERNEL
cached (float *out, const float4 *in, int n)
{
  if (PLACE < n)
    out[PLACE] = in[PLACE].x + in[PLACE].w;
}

KERNEL
brief (float *out, int n)
{
  if (PLACE < n)
    out[PLACE] += 1;
}

static void
run_gains ()
{
  const float some[4] = { 1, 2, 3, 4 };
  float *in = upload (varied (N)), *out = zeros<float> (N), *moved;
  const Node *last = upload (std::vector<Node>{ { upload (varied (N)), NULL } });

  shift = 5;
  float_atomics<<<N / 32, 32>>> (zeros<float> (64), in, N);
  cudaMemcpyToSymbol (weights, some, sizeof weights);
  cudaMemcpyToSymbol (offsets, some, sizeof offsets);
  cudaGetSymbolAddress ((void **)&moved, offsets);
  linked<<<N / 32, 32>>> (out, upload (std::vector<Node>{ { NULL, last } }), moved + 1, N);
  histogram<<<N / 256, 256>>> (zeros<unsigned> (256), in, N);
  for (int i = 0; i < 12; i++)
    late_work<<<N / 256, 256>>> (out, in, i < 8 ? 0 : 200, N);
  for (int i = 0; i < 50; i++)
    cached<<<N / 4 / 256, 256>>> (out, (const float4 *)in, N / 4);
  for (int i = 0; i < 50; i++)
    brief<<<256, 256>>> (out, 65536);
}

/* ---- Kinds of memory, and of launch ---- */

#define SCALE(name)                                                                                \
  KERNEL name (float *out, const float *in, int n)                                                 \
  {                                                                                                \
    if (PLACE < n)                                                                                 \
      out[PLACE] = 3 * in[PLACE];                                                                  \
  }

SCALE (pitched)
SCALE (managed)
SCALE (pooled)
SCALE (mapped)
SCALE (pinned)
SCALE (small_pinned)
SCALE (registered)
SCALE (clustered)
SCALE (in_graph)

KERNEL
cooperative (float *out, const float *in, int n)
{
  out[PLACE] = in[PLACE];
  cooperative_groups::this_grid ().sync ();
  out[TOTAL + PLACE] = out[TOTAL - 1 - PLACE];
}

KERNEL
textured (float *out, cudaTextureObject_t texture, int n)
{
  if (PLACE < n)
    out[PLACE] = tex1Dfetch<float> (texture, PLACE);
}

KERNEL
idle (float *out, const float *in, int n)
{
  if (PLACE < n && in[PLACE] < 0)
    out[PLACE] = 0;
}

/* One array in several mappings. */
static float *
map_pieces (size_t bytes)
{
  const CUmemAllocationProp kind
      = { CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, { CU_MEM_LOCATION_TYPE_DEVICE } };
  const CUmemAccessDesc access = { kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
  CUdeviceptr start;

  cuMemAddressReserve (&start, 4 * bytes, 0, 0, 0);
  for (size_t done = 0; done < bytes; done += bytes / 4)
    {
      CUmemGenericAllocationHandle piece;

      cuMemCreate (&piece, bytes / 4, &kind, 0);
      cuMemMap (start + done, bytes / 4, 0, piece, 0);
    }
  cuMemSetAccess (start, bytes, &access, 1);
  return (float *)start;
}

static void
run_in_graph (float *out, const float *in)
{
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;

  cudaStreamCreate (&stream);
  cudaStreamBeginCapture (stream, cudaStreamCaptureModeGlobal);
  in_graph<<<N / 32, 32, 0, stream>>> (out, in, N);
  cudaStreamEndCapture (stream, &graph);
  cudaGraphInstantiateWithFlags (&runnable, graph, 0);
  cudaGraphLaunch (runnable, stream);
}

static void
run_clustered (float *out, const float *in)
{
  cudaLaunchAttribute cluster = { cudaLaunchAttributeClusterDimension };
  cudaLaunchConfig_t config = { N / 32, 32, 0, 0, &cluster, 1 };
  int has_clusters;

  cluster.val.clusterDim = { 2, 1, 1 };
  cudaDeviceGetAttribute (&has_clusters, cudaDevAttrClusterLaunch, 0);
  config.numAttrs = has_clusters;
  cudaLaunchKernelEx (&config, clustered, out, in, N);
}

static void
run_textured (float *out, float *in)
{
  cudaResourceDesc resource = { cudaResourceTypeLinear };
  const cudaTextureDesc reading = {};
  cudaTextureObject_t texture;

  resource.res.linear = { in, cudaCreateChannelDesc<float> (), N * sizeof *in };
  cudaCreateTextureObject (&texture, &resource, &reading, NULL);
  textured<<<N / 32, 32>>> (out, texture, N);
}

static void
run_places ()
{
  const size_t bytes = N * sizeof (float);
  float *in = upload (varied (N)), *out = zeros<float> (N), *place;
  int n = N;
  void *arguments[] = { &out, &in, &n };
  size_t pitch;

  cudaMallocPitch (&place, &pitch, 1000 * sizeof (float), 5000);
  pitched<<<N / 32, 32>>> (place, in, N);
  cudaMallocManaged (&place, bytes);
  cudaMemset (place, 0, bytes);
  managed<<<N / 32, 32>>> (place, in, N);
  cudaMallocAsync (&place, bytes, 0);
  pooled<<<N / 32, 32>>> (place, in, N);
  mapped<<<N / 32, 32>>> (map_pieces (bytes), in, N);
  cudaHostAlloc (&place, bytes, cudaHostAllocMapped);
  pinned<<<N / 32, 32>>> (place, in, N);
  cudaMallocHost (&place, 4096);
  small_pinned<<<32, 32>>> (place, in, 1024);
  place = (float *)calloc (N, sizeof (float));
  cudaHostRegister (place, bytes, cudaHostRegisterMapped);
  cudaHostGetDevicePointer (&place, place, 0);
  registered<<<N / 32, 32>>> (place, in, N);
  cudaLaunchCooperativeKernel ((void *)cooperative, 16, 256, arguments);
  run_clustered (out, in);
  run_in_graph (out, in);
  run_textured (out, in);
  idle<<<N / 32, 32>>> (out, in, N);
}

/* ---- Registers ---- */

/* It wants some 70 registers. */
KERNEL
hungry (float *out, const float *in, int n)
{
  float values[64];

#pragma unroll
  for (int i = 0; i < 64; i++)
    values[i] = in[(PLACE + i) % n];
  for (int turn = 0; turn < n >> 17; turn++)
#pragma unroll
    for (int i = 0; i < 64; i++)
      values[i] = fmaf (values[i], 0.25F, values[(i + 7) % 64]) * 0.5F;
#pragma unroll
  for (int i = 1; i < 64; i++)
    values[0] = fmaxf (values[0], values[i]);
  out[blockIdx.x * 256 + threadIdx.x] = values[0];
}

static void
run_hungry ()
{
  hungry<<<1024, 256>>> (zeros<float> (N), upload (varied (N)), N);
}

/* Many full waves of nothing but independent arithmetic, which no launch can speed up. */
KERNEL
already_best (float *out, int turns, int n)
{
  float a = PLACE, b = 1, c = 2, d = 3;

#pragma unroll 64
  for (int i = 0; i < turns; i++)
    {
      a = fmaf (a, a, 0.1F);
      b = fmaf (b, b, a);
      c = fmaf (c, c, 0.3F);
      d = fmaf (d, d, c);
    }
  if (PLACE < n)
    out[PLACE] = fminf (b + d, PLACE);
}

static void
run_best ()
{
  already_best<<<N / 256, 256>>> (zeros<float> (N), 1024, N);
}

/* For half a minute, as another user of the GPU. */
static void
run_busy ()
{
  float *out = zeros<float> (N);

  puts ("busy");
  fflush (stdout);
  for (const time_t end = time (NULL) + 30; time (NULL) < end; cudaDeviceSynchronize ())
    already_best<<<N / 256, 256>>> (out, 65536, N);
}

int
main (int argc, char **argv)
{
  const struct
  {
    const char *name;
    void (*run) ();
  } groups[] = { { "traps", run_traps },
                 { "gains", run_gains },
                 { "places", run_places },
                 { "hungry", run_hungry },
                 { "best", run_best },
                 { "busy", run_busy } };

  for (const auto &group : groups)
    if (argc == 2 && strcmp (argv[1], group.name) == 0)
      group.run ();
  cudaDeviceSynchronize ();
  puts (cudaGetErrorString (cudaPeekAtLastError ()));
  return cudaPeekAtLastError () != cudaSuccess;
}
