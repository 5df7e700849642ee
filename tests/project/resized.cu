// Kernels that work at any block size, launched in ways that a patch may and may not change. It prints
// a sum of all that they write, which also depends on the total of threads that each one gets.
#include <cmath>
#include <cstdio>

#define ALONE 1024
#define SIZES_BUFFER 1024
#define TESTED 1024
#define AT_RUN_TIME 1024
#define SHARED_WITH_TILE 1024
#if TESTED > 512
#define OFFSET 3
#else
#define OFFSET 4
#endif
#define KERNEL(name)                                                                               \
  __global__ void name(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] += __LINE__; }
#define LAUNCH(kernel, blocks, threads) kernel<<<blocks, threads>>>(data)

KERNEL(alone)
KERNEL(buffered)
KERNEL(tested)
KERNEL(rounded)
KERNEL(beside_tile)
KERNEL(small)
KERNEL(fractional)
KERNEL(summed)
KERNEL(counted)
KERNEL(unknown)
KERNEL(wrapped)
KERNEL(narrow)
__global__ void plane(int *p) {
  p[(blockIdx.y * blockDim.y + threadIdx.y) * 64 + blockIdx.x * blockDim.x + threadIdx.x] += 5;
}
__global__ void tile(int *p) { p[blockIdx.x * SHARED_WITH_TILE + threadIdx.x] += 7; }

int main(int argc, char **) {
  constexpr int n = 1 << 20;
  const int some = 5000 * argc;
  int *data, extra[SIZES_BUFFER];
  cudaMallocManaged(&data, n * sizeof(int));
  cudaMemset(data, 0, n * sizeof(int));
  const int blocks = n / ALONE;
  alone<<<blocks, ALONE>>>(data);
  buffered<<<n / SIZES_BUFFER, SIZES_BUFFER>>>(data);
  tested<<<n / TESTED, TESTED>>>(data + OFFSET - OFFSET);
  rounded<<<(some + AT_RUN_TIME - 1) / AT_RUN_TIME, AT_RUN_TIME>>>(data);
  beside_tile<<<n / SHARED_WITH_TILE, SHARED_WITH_TILE>>>(data);
  tile<<<n / SHARED_WITH_TILE, SHARED_WITH_TILE>>>(data);
  small<<< 4096 , 32 >>>(data);
  fractional<<<some / 1024.0, 1024>>>(data);
  summed<<<some / 1024 + 1, 1024>>>(data);
  dim3 block(1024), grid(n / block.x);
  counted<<<grid, block>>>(data);
  unknown<<<1, 64 * argc>>>(data);
  LAUNCH(wrapped, argc, 1024);
  LAUNCH(tile, argc, 1024 * argc);
  narrow<<<(some + 31) / 32, 32>>>(data);
  plane<<<dim3(2, 512), dim3(32, 32)>>>(data);
  long sum = cudaDeviceSynchronize() + sizeof extra + OFFSET + grid.x;
  for (int i = 0; i < n; i++) sum += (long)data[i] * (i % 977 + 1);
  printf("%ld\n", sum);
}
