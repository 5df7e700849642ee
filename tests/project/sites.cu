// Each way to launch a kernel. It runs, so that a trace can confirm what is read from it.
#include <algorithm>
#include <cstdio>
#include <string>

#define TILE 16
#define WARPS 4
#define THREADS (WARPS * 32)
#ifndef FROM_FLAG
#define FROM_FLAG 32
#endif
#ifdef NEVER_DEFINED
#define CHOSEN 64
#else
#define CHOSEN 96
#endif
#define LAUNCH(kernel, threads) kernel<<<3, threads>>>(data)
#define CHECK(call) if ((call) != cudaSuccess) return 1
#define KERNEL(name) __global__ void name(int *p) { p[threadIdx.x] += __LINE__; }

KERNEL(literal)
KERNEL(macro)
KERNEL(derived)
KERNEL(flag)
KERNEL(chosen)
KERNEL(constant)
KERNEL(member)
KERNEL(assigned)
KERNEL(shadowed)
KERNEL(in_macro)
KERNEL(helped)
KERNEL(spaced)
KERNEL(in_lambda)
KERNEL(first_of_two)
KERNEL(second_of_two)
KERNEL(outer)
KERNEL(inner)
KERNEL(by_call)
KERNEL(cooperative)
KERNEL(extended)
KERNEL(extended_c)
KERNEL(opted_in)
KERNEL(queried)
KERNEL(by_pointer_a)
KERNEL(by_pointer_b)
KERNEL(at_run_time)
KERNEL(clamped)
KERNEL(partly)
KERNEL(twice)
KERNEL(grid_at_run_time)
KERNEL(never)
namespace { KERNEL(hidden) }
static KERNEL(local)
extern "C" KERNEL(plain_c)
__global__ void overloaded(int *p) { *p = 1; }
__global__ void overloaded(float *p) { *p = 2; }
template <class T, int N> __global__ void generic(T *p) { p[threadIdx.x] = N; }

constexpr int kBlock = 192;
struct Small { static constexpr int threads = 64; };
struct Large { static constexpr int threads = 512; };

template <int BLOCK> void run(int *data) { generic<int, BLOCK><<<2, BLOCK>>>(data); }
static void help(int *data, int size) { helped<<<1, size>>>(data); }
static int *launch_inner(int *data, const std::string &) { inner<<<1, 40>>>(data); return data; }

int main(int argc, char **) {
  int *data;
  cudaMalloc(&data, 4096);
  literal<<<dim3(2, 3), dim3(8, 4, 2), 100 * sizeof(float)>>>(data);
  const dim3 tile(TILE, TILE);
  macro<<<64 / tile.x, tile>>>(data);
  derived<<<1, THREADS>>>(data);
  flag<<<1, FROM_FLAG>>>(data);
  chosen<<<1, CHOSEN>>>(data);
  constant<<<1, kBlock>>>(data);
  member<<<1, Large::threads>>>(data);
  dim3 sides;
  sides.x = TILE;
  sides.y = 2;
  assigned<<<1, sides>>>(data);
  {
    const int kBlock = 2 * 96;
    shadowed<<<1, kBlock>>>(data);
  }
  LAUNCH(in_macro, WARPS);
  help(data, 72);
  spaced << <1, 33 >> > (data);
  [&] { in_lambda<<<1, 34>>>(data); }();
  first_of_two<<<1, 35>>>(data), second_of_two<<<1, 36>>>(data);
  outer<<<1, 37>>>(launch_inner(data, std::string(argc * 100, ';')));
  hidden<<<1, 41>>>(data);
  local<<<1, 42>>>(data);
  plain_c<<<1, 43>>>(data);
  overloaded<<<1, 44>>>(data);
  overloaded<<<1, 45>>>((float *)data);
  run<128>(data);
  run<256>(data);

  void *arguments[] = {&data};
  CHECK(cudaLaunchKernel((const void *)by_call, dim3(5), dim3(TILE), arguments, 64, 0));
  CHECK(cudaLaunchCooperativeKernel((void *)cooperative, 6, 46, arguments));
  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {};
  config.gridDim = 8;
  config.blockDim = kBlock;
  config.attrs = &cluster;
  config.numAttrs = 1;
  CHECK(cudaLaunchKernelEx(&config, extended, data));
  config.blockDim = dim3(4, 4);
  config.numAttrs = 0;
  CHECK(cudaLaunchKernelExC(&config, (void *)extended_c, arguments));

  cudaFuncSetAttribute(opted_in, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  opted_in<<<1, 64, 65536>>>(data);
  int blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, queried, 64, 0);
  queried<<<blocks, 64>>>(data);
  void (*volatile pointer)(int *) = argc > 1 ? by_pointer_a : by_pointer_b;
  pointer<<<1, 47>>>(data);

  at_run_time<<<1, 32 * argc, argc>>>(data);
  clamped<<<1, std::min(300 * argc, 256)>>>(data);
  partly<<<1, 64>>>(data);
  partly<<<1, 128 * argc>>>(data);
  twice<<<1, 64>>>(data);
  twice<<<1, 128>>>(data);
  grid_at_run_time<<<argc, 48>>>(data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
