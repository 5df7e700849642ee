/* Kernels that are each built to have one bottleneck, and twins that are built not to. */

#include "scene.h"

static const int N = 1 << 24;
static const int WAIT_NS = 40000;

#define COPYING(name)                                                                              \
  KERNEL name (float4 *out, const float4 *in, int n)                                               \
  {                                                                                                \
    if (PLACE < n)                                                                                 \
      out[PLACE] = in[PLACE];                                                                      \
  }

COPYING (large_copy)
COPYING (tiny_copy)

KERNEL
in_cache (float4 *values, int n)
{
  if (PLACE < n)
    values[PLACE] = { values[PLACE].y, values[PLACE].z, values[PLACE].w, values[PLACE].x };
}

KERNEL
many_blocks (float *out, const float *in)
{
  out[PLACE] = in[PLACE];
}

/* Each request uses a third of its sectors, but the next two use the rest. */
KERNEL
interleaved (float *out, const float *in)
{
  out[PLACE] = in[3 * PLACE] + in[3 * PLACE + 1] + in[3 * PLACE + 2];
}

KERNEL
by_columns (float *out, const float *in, int side)
{
  const float value = in[PLACE % side * side + PLACE / side]; /* The scattered line. */

  out[PLACE] = value;
}

/* A block does nothing but wait, so the time is that of its waves. */
__device__ static void
wait_and_store (float *out)
{
  unsigned long long start, now;

  asm volatile ("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do
    {
      __nanosleep (500);
      asm volatile ("mov.u64 %0, %%globaltimer;" : "=l"(now));
    }
  while (now - start < WAIT_NS);
  out[blockIdx.x * 256 + threadIdx.x] = 1;
}

#define WAITING(name)                                                                              \
  KERNEL name (float *out) { wait_and_store (out); }

WAITING (few_blocks)
WAITING (part_of_a_wave)
WAITING (thin_last_wave)
WAITING (whole_waves)
WAITING (short_of_shared)
WAITING (alone_on_its_sm)

#define REPEATING(name, Number, step)                                                              \
  KERNEL name (Number *out, const float *in, int n)                                                \
  {                                                                                                \
    Number x[4] = { in[0], in[1], in[2], in[threadIdx.x] };                                        \
                                                                                                   \
    _Pragma ("unroll 16") for (int i = 0; i < n; i++) for (int j = 0; j < 4; j++) x[j] = step;     \
    out[blockIdx.x * 256 + threadIdx.x] = x[0] + x[1] + x[2] + x[3];                               \
  }

REPEATING (multiplying, float, x[j] * 0.5F + 1)
REPEATING (in_doubles, double, x[j] * 0.5 + 1)
REPEATING (taking_roots, float, __sinf (x[j]))
REPEATING (uneven_load, float, x[j] * 0.5F + 1)

template <int STRIDE>
__device__ static void
read_shared (float *out, const float *in, int n)
{
  __shared__ volatile float table[1024];
  float sum = 0;

  for (int i = threadIdx.x; i < 1024; i += 256)
    table[i] = in[i];
  __syncthreads ();
  for (int turn = 0; turn < n; turn++)
#pragma unroll
    for (int i = 0; i < 64; i++)
      sum += table[threadIdx.x % 32 * STRIDE + i];
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

KERNEL reading_shared (float *out, const float *in, int n) { read_shared<1> (out, in, n); }
KERNEL bank_conflicts (float *out, const float *in, int n) { read_shared<16> (out, in, n); }

/* A block reads its own 128 KiB again and again, so L1 holds the data of only one. */
KERNEL
crowded (float *out, const float4 *in)
{
  const float4 *own = in + blockIdx.x % 1024 * 8192 + threadIdx.x;
  float sum = 0;

  for (int turn = 0; turn < 16; turn++)
    {
#pragma unroll
      for (int i = 0; i < 32; i++)
        sum += __ldca (&own[i * 256]).w;
      __syncthreads ();
    }
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

KERNEL
contending (unsigned *counts)
{
  atomicAdd (&counts[threadIdx.x % 3], threadIdx.x);
}

static void
wait_in_every_way (float *out, int sms, int full, int shared_per_sm)
{
  const auto reserve = [] (void (*kernel) (float *), int bytes) {
    cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    return bytes;
  };

  few_blocks<<<sms / 8, 256>>> (out);
  part_of_a_wave<<<2 * sms, 256>>> (out);
  thin_last_wave<<<full + full / 10, 256>>> (out);
  whole_waves<<<6 * full, 256>>> (out);
  short_of_shared<<<12 * sms, 256, reserve (short_of_shared, shared_per_sm * 2 / 7)>>> (out);
  alone_on_its_sm<<<4 * sms, 256, reserve (alone_on_its_sm, shared_per_sm * 2 / 3)>>> (out);
}

int
main ()
{
  float *in = upload (varied (3 * N)), *out = zeros<float> (2 * N);
  float *small_in = upload (varied (N / 8));
  cudaDeviceProp gpu;
  int full;

  cudaGetDeviceProperties (&gpu, 0);
  full = gpu.multiProcessorCount * gpu.maxThreadsPerMultiProcessor / 256;
  large_copy<<<N / 512, 256>>> ((float4 *)out, (float4 *)in, N / 2);
  /* Its one array takes half of L2. */
  for (int i = 0, n = gpu.l2CacheSize / 2 / 16; i < 20; i++)
    in_cache<<<(n + 255) / 256, 256>>> ((float4 *)out, n);
  tiny_copy<<<1, 256>>> (zeros<float4> (256), (float4 *)small_in, 256);
  many_blocks<<<N / 8 / 32, 32>>> (zeros<float> (N / 8), small_in);
  interleaved<<<N / 256, 256>>> (out, in);
  by_columns<<<N / 256, 256>>> (out, in, 4096);
  wait_in_every_way (zeros<float> (N / 4), gpu.multiProcessorCount, full,
                     (int)gpu.sharedMemPerMultiprocessor);
  multiplying<<<12 * full, 256>>> (zeros<float> (N / 4), small_in, 512);
  in_doubles<<<12 * full, 256>>> (zeros<double> (N / 4), small_in, 256);
  taking_roots<<<12 * full, 256>>> (zeros<float> (N / 4), small_in, 128);
  uneven_load<<<gpu.multiProcessorCount + 2, 256>>> (zeros<float> (N / 4), small_in, 8192);
  reading_shared<<<12 * full, 256>>> (zeros<float> (N / 4), small_in, 8);
  bank_conflicts<<<12 * full, 256>>> (zeros<float> (N / 4), small_in, 1);
  crowded<<<2 * full, 256>>> (zeros<float> (N / 4), (float4 *)in);
  contending<<<2 * full, 256>>> (zeros<unsigned> (3));
  return cudaDeviceSynchronize () != cudaSuccess;
}
