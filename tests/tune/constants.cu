/* Programs for `tune --build`, one for each value of SCENE. Most have a constant that makes them
 * faster for a wrong reason, and pass their own check all the same. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SIDE 4096
#define N (SIDE * SIDE)

#define TILE 16
#define ROWS 16
#define THREADS 32
#define STEPS 256
#define LENGTH 8388608
#define REPEATS 8
#define UNUSED 1

#define PLACE (blockIdx.x * blockDim.x + threadIdx.x)

static float *in, *out, *host;

static void
copy_back (int n)
{
  cudaMemcpy (host, out, n * sizeof *host, cudaMemcpyDeviceToHost);
}

#if SCENE == 1 /* A tile that may really change, with its rows. The copy is asynchronous. */

template <int SIZE>
__global__ void
transpose (float *to, const float *from)
{
  __shared__ float tile[SIZE][SIZE + 1];

  for (int row = threadIdx.y; row < SIZE; row += ROWS)
    tile[row][threadIdx.x] = from[(blockIdx.y * SIZE + row) * SIDE + blockIdx.x * SIZE + threadIdx.x];
  __syncthreads ();
  for (int row = threadIdx.y; row < SIZE; row += ROWS)
    to[(blockIdx.x * SIZE + row) * SIDE + blockIdx.y * SIZE + threadIdx.x] = tile[threadIdx.x][row];
}

static void
run (void)
{
  for (int i = 0; i < 5; i++)
    transpose<TILE><<<dim3 (SIDE / TILE, SIDE / TILE), dim3 (TILE, ROWS)>>> (out, in);
  cudaMemcpy2DAsync (host, 4 * SIDE, out, 4 * SIDE, 4 * SIDE, SIDE, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize ();
}

#elif SCENE == 2 || SCENE == 3 /* Skipped rows hide behind an earlier answer, or behind zeros. */

__global__ void
copy_rows (float *to, const float *from)
{
  const int place = (blockIdx.y * TILE + threadIdx.y) * SIDE + blockIdx.x * TILE + threadIdx.x;

  to[place] = from[place];
}

static void
run (void)
{
  cudaMemset (in + 8, 0, SCENE == 3 ? 4 * (N - 8) : 0);
  cudaMemcpy (out, in, SCENE == 2 ? 4 * N : 0, cudaMemcpyDeviceToDevice);
  for (int i = 0; i < 5; i++)
    copy_rows<<<dim3 (SIDE / TILE, SIDE / TILE), dim3 (TILE, ROWS)>>> (out, in);
  copy_back (N);
}

#elif SCENE == 4 /* The constants set the problem's size, its steps and its launches. */

__global__ void
root (float *to, const float *from)
{
  float guess = 4;

  for (int step = 0; step < STEPS; step++)
    guess = (guess + from[PLACE] * from[PLACE] / guess) / 2;
  atomicMax ((int *)to, __float_as_int (rintf (guess)));
}

static void
run (void)
{
  for (int i = 0; i < REPEATS; i++)
    root<<<LENGTH / 8 / 256, 256>>> (out, in);
  copy_back (1);
}

#elif SCENE == 5 /* One instance gains from larger blocks, and the other loses more. */

template <bool WAITS>
__global__ void
add (float *to, const float *from)
{
  const long long start = clock64 ();

  while (WAITS && blockIdx.x == 0 && clock64 () - start < 40000LL * blockDim.x)
    continue;
  to[PLACE] = from[PLACE] + 1;
}

static void
run (void)
{
  add<false><<<N / THREADS, THREADS>>> (out, in);
  add<true><<<N / THREADS, THREADS>>> (out, in);
  copy_back (N);
}

#elif SCENE == 6 /* What the replay gains, the next kernel loses by waiting for the clock. */

static __device__ long long
now_ns (void)
{
  long long ns;

  asm volatile ("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

__global__ void
stamp (long long *end_ns)
{
  *end_ns = now_ns () + 800000;
}

__global__ void
paced (float *to, const float *from)
{
  to[PLACE] = from[PLACE] + 1;
}

__global__ void
await (const long long *end_ns)
{
  while (now_ns () < *end_ns)
    continue;
}

static void
run (void)
{
  long long *end_ns;

  cudaMalloc (&end_ns, sizeof *end_ns);
  for (int i = 0; i < 50; i++)
    {
      stamp<<<1, 1>>> (end_ns);
      paced<<<N / 32, 32>>> (out, in);
      await<<<1, 1>>> (end_ns);
    }
  copy_back (N);
}

#elif SCENE == 7 /* Its time is a matter of luck. */

__global__ void
lucky (float *to, int cycles)
{
  const long long start = clock64 ();

  while (clock64 () - start < cycles + UNUSED)
    continue;
  to[PLACE] = 1;
}

static void
run (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  lucky<<<1, 32>>> (out, 200000 + now.tv_nsec % 99991);
  copy_back (32);
}

#elif SCENE == 8 /* A plain number sets the block, and the host reads managed memory. */

__global__ void
scale (float *to, const float *from, int n)
{
  const int place = PLACE;

  if (place < n)
    to[place] = 2 * from[place];
}

static void
run (void)
{
  const int n = N - (int)host[0];
  float *managed;

  cudaMallocManaged (&managed, 4 * 1024);
  for (int i = 0; i < 5; i++)
    scale<<<(n + 31) / 32, 32>>> (out, in, n);
  scale<<<32, 32>>> (managed, out, 1000);
  cudaDeviceSynchronize ();
  host[0] = managed[0];
  cudaFree (managed);
}

#endif

int
main (void)
{
  cudaMalloc (&in, 4 * N);
  cudaMalloc (&out, 4 * N);
  cudaMallocHost (&host, 4 * N);
  for (int i = 0; i < N; i++)
    host[i] = 1 + i % 7;
  cudaMemcpy (in, host, 4 * N, cudaMemcpyHostToDevice);
  cudaMemset (out, 0, 4 * N);
  run ();
  puts (cudaGetLastError () == cudaSuccess && host[0] > 0 ? "PASS" : "FAIL");
  return 0;
}
