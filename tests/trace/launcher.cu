// Launches kernels in every way that CUDA has, and prints a JSON line for each configuration: what
// it launched, and what the runtime says of it. Usage: launcher SCENE [NUMBER]

#include <chrono>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#define KERNEL extern "C" __global__

KERNEL void empty() {}
KERNEL void threaded() {}
KERNEL void graphed() {}
KERNEL void in_child() {}
KERNEL void __launch_bounds__(128) bounded() {}
KERNEL void __cluster_dims__(2) paired() {}
KERNEL void clustered() {}
KERNEL void together() { cooperative_groups::this_grid().sync(); }
KERNEL void stray(int *nowhere) { *nowhere = 1; }

KERNEL void scale(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

KERNEL void tiled(float *x) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 16 + threadIdx.x];
  __syncthreads();
  asm volatile("bar.sync 3;");
  x[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

KERNEL void roomy(float *x) {
  extern __shared__ float room[];
  room[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = room[0];
}

KERNEL void spin(unsigned long long ns) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
  while (now - start < ns);
}

__device__ __forceinline__ void churn(float *x) {
  float kept[100];
  for (int i = 0; i < 100; i++) kept[i] = x[i * 1024 + threadIdx.x];
  for (int round = 0; round < x[0]; round++)
    for (int i = 0; i < 100; i++) kept[i] = kept[i] * kept[(i + 1) % 100] + 1;
  for (int i = 0; i < 100; i++) x[i * 1024 + threadIdx.x] = kept[i];
}

KERNEL void hungry(float *x) { churn(x); }
KERNEL void __launch_bounds__(1024) spilling(float *x) { churn(x); }

static const char compiled_late[] = R"(
.version 8.0
.target sm_75
.address_size 64
.visible .entry late(.param .u64 x) .maxntid 512, 1, 1 {
  .reg .b32 %r<5>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd1, [x];
  mov.u32 %r1, %ctaid.x;
  mov.u32 %r2, %ntid.x;
  mov.u32 %r3, %tid.x;
  mad.lo.s32 %r4, %r1, %r2, %r3;
  mul.wide.s32 %rd2, %r4, 4;
  add.s64 %rd3, %rd1, %rd2;
  st.global.u32 [%rd3], %r4;
  ret;
})";

static float *memory;

struct Launch {
  const char *name;
  const void *kernel;
  dim3 grid, block;
  size_t dynamic_smem = 0;
  unsigned cluster = 0;
  bool cooperative = false;
};

#define OF(kernel) #kernel, (const void *)kernel

static cudaError_t start(const Launch &launch, cudaStream_t stream = nullptr) {
  int n = 1 << 20;
  void *arguments[] = {&memory, &n};
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {launch.cluster, 1, 1};
  const cudaLaunchConfig_t config = {launch.grid, launch.block, launch.dynamic_smem, stream, &cluster, 1};

  if (launch.cluster > 0) return cudaLaunchKernelExC(&config, launch.kernel, arguments);
  if (launch.cooperative)
    return cudaLaunchCooperativeKernel(launch.kernel, launch.grid, launch.block, arguments, 0, stream);
  return cudaLaunchKernel(launch.kernel, launch.grid, launch.block, arguments, launch.dynamic_smem, stream);
}

static void tell(const Launch &launch, int count, int error = 0) {
  const int threads = launch.block.x * launch.block.y * launch.block.z;
  cudaFuncAttributes code;
  int blocks = 0;

  cudaFuncGetAttributes(&code, launch.kernel);
  if (error == 0)
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launch.kernel, threads, launch.dynamic_smem);
  printf("{\"name\": \"%s\", \"count\": %d, \"error\": %d, \"grid\": [%u, %u, %u], \"threads\": %d, "
         "\"dynamic_smem\": %zu, \"cluster\": %u, \"cooperative\": %s, \"registers\": %d, "
         "\"static_smem\": %zu, \"api_blocks_per_sm\": %d}\n",
         launch.name, count, error, launch.grid.x, launch.grid.y, launch.grid.z, threads,
         launch.dynamic_smem, launch.cluster, launch.cooperative ? "true" : "false", code.numRegs,
         code.sharedSizeBytes, blocks);
  fflush(stdout);
}

static void repeat(const Launch &launch, int count) {
  for (int i = 0; i < count; i++)
    if (start(launch) != cudaSuccess) exit(9);
  tell(launch, count);
}

static void launch_from_threads() {
  const Launch launch = {OF(threaded), 3, 96};
  std::vector<std::thread> threads;

  for (int i = 0; i < 4; i++)
    threads.emplace_back([&] {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      for (int j = 0; j < 5000; j++) start(launch, stream);
    });
  for (std::thread &thread : threads) thread.join();
  tell(launch, 20000);
}

static void launch_graph() {
  const Launch launch = {OF(graphed), {5, 6, 7}, 64};
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;

  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 3; i++) start(launch, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  for (int i = 0; i < 11; i++) cudaGraphLaunch(ready, stream);
  tell(launch, 33);
}

static void launch_through_driver() {
  void *arguments[] = {&memory};
  CUmodule module;
  CUfunction late;

  cuModuleLoadData(&module, compiled_late);
  cuModuleGetFunction(&late, module, "late");
  for (int i = 0; i < 4; i++) cuLaunchKernel(late, 300, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr);
  cuCtxSynchronize();
  cuModuleUnload(module);
  puts("{\"name\": \"late\", \"count\": 4, \"error\": 0, \"grid\": [300, 1, 1], \"threads\": 128}");
}

static void launch_everything(const char *self, bool has_clusters) {
  repeat({OF(scale), 4096, 256}, 100);
  repeat({OF(scale), 8192, 128}, 7);
  repeat({OF(tiled), {40, 40}, {16, 16}}, 12);
  repeat({OF(spilling), 200, 1024}, 2);
  repeat({OF(bounded), 10, 128}, 1);
  repeat({OF(together), 32, 64, 0, 0, true}, 3);
  cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  repeat({OF(roomy), 1000, 128, 60000}, 5);
  if (has_clusters) repeat({OF(clustered), 64, 256, 0, 4}, 6);
  launch_from_threads();
  launch_graph();
  launch_through_driver();
  fflush(stdout);
  if (system(("'" + std::string(self) + "' child").c_str()) != 0) exit(9);
  cudaDeviceReset();
}

static void be_refused() {
  const Launch launches[] = {
      {OF(hungry), 8, 1024},        {OF(empty), 1, 2048},
      {OF(empty), 0, 32},           {OF(empty), 1, 0},
      {OF(empty), {1, 70000}, 32},  {OF(empty), 1, {1, 1, 128}},
      {OF(bounded), 1, 256},        {OF(roomy), 1, 32, 60000},
      {OF(roomy), 1, 32, 400000},   {OF(paired), 3, 32},
      {OF(clustered), 32, 32, 0, 16}, {OF(together), 100000, 256, 0, 0, true},
  };

  for (const Launch &launch : launches) {
    start(launch);
    tell(launch, 2, start(launch));
  }
  repeat({OF(hungry), 8, 256}, 1);
}

// The best of several rounds, in nanoseconds for a launch.
static void time_launches(long count) {
  const int n_rounds = 10;
  double best_ns = 1e18;

  for (int round = 0; round < n_rounds; round++) {
    const auto begun = std::chrono::steady_clock::now();
    for (long i = 0; i < count / n_rounds; i++) empty<<<1, 32>>>();
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - begun;
    best_ns = std::min(best_ns, took.count() * n_rounds / count);
  }
  printf("%.0f\n", best_ns);
}

int main(int argc, char **argv) {
  const std::string scene = argc > 1 ? argv[1] : "";
  const long number = argc > 2 ? atol(argv[2]) : 0;
  int has_clusters = 0;

  if (cudaMalloc(&memory, 4 << 20) != cudaSuccess) return 9;
  cudaMemset(memory, 0, 4 << 20);
  cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0);

  if (scene == "everything") launch_everything(argv[0], has_clusters);
  if (scene == "child") repeat({OF(in_child), 2, 32}, 9);
  if (scene == "refused") be_refused();
  if (scene == "loop") time_launches(number);
  if (scene == "spin")
    for (int i = 0; i < 20; i++) spin<<<1, 32>>>(number);
  if (scene == "fault") {
    stray<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
    empty<<<1, 32>>>();
    return 1;
  }
  if (scene == "crash") {
    repeat({OF(scale), 4096, 256}, 10);
    spin<<<1, 32>>>(5000000000);
    sleep(1);
    abort();
  }
  // No scene waits for its last kernels: many programs do not.
  return 0;
}
