/* Kernels whose threads work together, in blocks that are too small. */

#include "scene.h"

static const int N = 1 << 22;
static const int WIDTH = 64;

template <typename T>
__device__ static T
sum_warp (T value)
{
  for (int half = 16; half > 0; half /= 2)
    value += __shfl_xor_sync (~0U, value, half);
  return value;
}

/* Every thread gets the sum of its block. */
template <typename T>
__device__ static T
sum_block (T value, T *parts)
{
  value = sum_warp (value);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = value;
  __syncthreads ();
  return sum_warp (threadIdx.x % 32 < blockDim.x / 32 ? parts[threadIdx.x % 32] : 0);
}

KERNEL
by_shuffles (unsigned *total, const unsigned *in, int n)
{
  __shared__ unsigned parts[32];
  const unsigned sum = sum_block (PLACE < n ? in[PLACE] : 0, parts);

  if (threadIdx.x == 0)
    atomicAdd (total, sum);
}

KERNEL
by_tree (unsigned *total, const unsigned *in, int n)
{
  extern __shared__ unsigned sums[];

  sums[threadIdx.x] = PLACE < n ? in[PLACE] : 0;
  for (int half = blockDim.x / 2; half > 0; half /= 2)
    {
      __syncthreads ();
      if (threadIdx.x < half)
        sums[threadIdx.x] += sums[threadIdx.x + half];
    }
  if (threadIdx.x == 0)
    atomicAdd (total, sums[0]);
}

#define SUMMING_ROWS(name, row, lane)                                                              \
  KERNEL name (unsigned *sums, const unsigned *in, int n_rows)                                     \
  {                                                                                                \
    unsigned sum = 0;                                                                              \
                                                                                                   \
    if ((row) >= n_rows)                                                                           \
      return;                                                                                      \
    for (int column = lane; column < WIDTH; column += 32)                                          \
      sum += in[(row)*WIDTH + column];                                                             \
    sum = sum_warp (sum);                                                                          \
    if ((lane) == 0)                                                                               \
      sums[row] = sum;                                                                             \
  }

SUMMING_ROWS (rows_along_x, blockIdx.x *blockDim.y + threadIdx.y, threadIdx.x)
SUMMING_ROWS (rows_along_y, blockIdx.y *blockDim.y + threadIdx.y, threadIdx.x)
SUMMING_ROWS (rows_of_warps, blockIdx.x *(blockDim.x / 32) + threadIdx.x / 32, threadIdx.x % 32)

/* Its dynamic shared memory is a table, whose size only happens to be a multiple of the block's. */
KERNEL
with_a_table (unsigned *out, const unsigned *in, int n)
{
  extern __shared__ unsigned table[];

  for (int i = threadIdx.x; i < 64; i += blockDim.x)
    table[i] = in[i];
  __syncthreads ();
  if (PLACE < n)
    out[PLACE] = table[in[PLACE] % 64];
}

/* The compiler unrolls its loop, and a smaller block then writes the table by other instructions. */
KERNEL
with_a_long_table (short *out, const short *in, int length)
{
  extern __shared__ short entries[];

  for (int i = threadIdx.x; i < length; i += blockDim.x)
    entries[i] = in[i];
  __syncthreads ();
  out[PLACE] = entries[PLACE % length];
}

/* More than two warps overrun the first array into the second, and the output does not show it. */
KERNEL
into_its_neighbour (unsigned *out, const unsigned *in, int n)
{
  __shared__ volatile unsigned first[2], second[32];
  unsigned value = PLACE < n ? in[PLACE] : 0;

  for (int turn = 0; turn < 2; turn++)
    {
      volatile unsigned *firsts = turn == 0 ? first : second;

      if (threadIdx.x % 32 == 0)
        firsts[threadIdx.x / 32] = value;
      __syncthreads ();
      value += firsts[threadIdx.x / 32];
      __syncthreads ();
    }
  if (PLACE < n)
    out[PLACE] = value;
}

/* Another block adds the terms in another order. */
KERNEL
softmax (float *out, const float *in, int width)
{
  __shared__ float parts[32];
  float sum = 0;

  for (int i = threadIdx.x; i < width; i += blockDim.x)
    sum += expf (in[blockIdx.x * width + i]);
  sum = sum_block (sum, parts);
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    out[blockIdx.x * width + i] = expf (in[blockIdx.x * width + i]) / sum;
}

int
main ()
{
  const float *floats = upload (varied (N));
  const unsigned *in = (const unsigned *)floats;
  const int n = N - 3, n_rows = 65001;

  by_shuffles<<<N / 32, 32>>> (zeros<unsigned> (1), in, n);
  by_tree<<<N / 32, 32, 32 * sizeof (unsigned)>>> (zeros<unsigned> (1), in, n);
  rows_along_x<<<n_rows, 32>>> (zeros<unsigned> (n_rows), in, n_rows);
  rows_along_y<<<dim3 (1, n_rows), 32>>> (zeros<unsigned> (n_rows), in, n_rows);
  rows_of_warps<<<n_rows, 32>>> (zeros<unsigned> (n_rows), in, n_rows);
  with_a_table<<<N / 32, 32, 64 * sizeof (unsigned)>>> (zeros<unsigned> (N), in, n);
  with_a_long_table<<<64, 256, 1031 * sizeof (short)>>> (zeros<short> (N), (const short *)in, 1031);
  into_its_neighbour<<<N / 32, 32>>> (zeros<unsigned> (N), in, n);

  /* Far more data than L2 holds, so that its gain does not depend on the state of the cache. */
  softmax<<<512, 64>>> (zeros<float> (16 * N), upload (varied (16 * N)), 16 * N / 512);
  return cudaDeviceSynchronize () != cudaSuccess;
}
