// Times kernels at every block size, and prints the table that tests/regret.py scores.
//
//   nvcc -O3 -arch=native time-block-sizes.cu -o time-block-sizes && ./time-block-sizes
//
// Every kernel accepts any multiple of 32. A time is the median of seven replays of a CUDA graph.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call), #call)
#define EACH_THREAD(i) const int i = blockIdx.x * blockDim.x + threadIdx.x

constexpr int MOST = 1 << 23;
using Kernel = void (*)(const float *in, float *out, int n);

static void check(cudaError_t status, const char *call)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
        exit(1);
    }
}

__device__ unsigned mix(unsigned x)
{
    x = (x ^ x >> 16) * 0x45d9f3b;
    x = (x ^ x >> 16) * 0x45d9f3b;
    return x ^ x >> 16;
}

__global__ void fill(float *data)
{
    EACH_THREAD(i);
    data[i] = mix(i) / 4294967296.0f;
}

__global__ void copy4(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    if (i < n)
        reinterpret_cast<float4 *>(out)[i] = reinterpret_cast<const float4 *>(in)[i];
}

__global__ void gelu(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    if (i < n)
        out[i] = 0.5f * in[i] * (1 + erff(in[i] * 0.70710678f));
}

__global__ void gather(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    if (i < n)
        out[i] = in[mix(i) % n] + in[mix(i + n) % n];
}

__global__ void blur5x5(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    float sum = 0;
    if (i >= n)
        return;
    for (int tap = 0; tap < 25; tap++)
        sum += in[i + tap / 5 * 1024 + tap % 5];
    out[i] = sum / 25;
}

__global__ void search(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    int low = 0;
    if (i >= n)
        return;
    for (int step = 1 << 15; step > 0; step /= 2)
        low += in[low + step] < in[i] ? step : 0;
    out[i] = low;
}

__global__ void collatz(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    int steps = 0;
    if (i >= n)
        return;
    for (unsigned long long x = i + 1; x != 1; steps++)
        x = x % 2 ? 3 * x + 1 : x / 2;
    out[i] = steps;
}

__global__ void option_price(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    if (i >= n)
        return;
    const double spot = 50 + 50 * in[i], years = 0.25 + in[i + n];
    const double spread = 0.3 * sqrt(years), d = (log(spot / 75) + 0.065 * years) / spread;
    out[i] = spot * normcdf(d) - 75 * exp(-0.02 * years) * normcdf(d - spread);
}

__global__ void block_sum(const float *in, float *out, int n)
{
    __shared__ float warps[32];
    EACH_THREAD(i);
    float sum = i < n ? in[i] : 0;
    for (int lane = 16; lane > 0; lane /= 2)
        sum += __shfl_down_sync(~0u, sum, lane);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : 0;
    for (int lane = 16; lane > 0 && threadIdx.x < 32; lane /= 2)
        sum += __shfl_down_sync(~0u, sum, lane);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

__global__ void bodies(const float *in, float *out, int n)
{
    extern __shared__ float4 tile[];
    EACH_THREAD(i);
    const float4 *all = reinterpret_cast<const float4 *>(in), self = all[min(i, n - 1)];
    float force = 0;
    for (int first = 0; first < 1024; first += blockDim.x) {
        tile[threadIdx.x] = all[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < min(blockDim.x, 1024 - first); j++) {
            const float x = tile[j].x - self.x, y = tile[j].y - self.y, z = tile[j].z - self.z;
            force += tile[j].w * rsqrtf(x * x + y * y + z * z + 1e-3f);
        }
        __syncthreads();
    }
    if (i < n)
        out[i] = force;
}

template <int ENTRIES> __global__ void lookup(const float *in, float *out, int n)
{
    __shared__ float table[ENTRIES];
    EACH_THREAD(i);
    float sum = 0;
    for (int j = threadIdx.x; j < ENTRIES; j += blockDim.x)
        table[j] = in[j];
    __syncthreads();
    for (int j = 0; j < 16; j++)
        sum += table[mix(i * 16 + j) % ENTRIES];
    if (i < n)
        out[i] = sum;
}

template <int LENGTH> __global__ void sort(const float *in, float *out, int n)
{
    EACH_THREAD(i);
    float x[LENGTH], sum = 0;
    if (i >= n)
        return;
#pragma unroll
    for (int j = 0; j < LENGTH; j++)
        x[j] = in[i + j * 4096];
#pragma unroll 1
    for (int pass = 0; pass < LENGTH / 2; pass++)
#pragma unroll
        for (int k = 0; k < LENGTH - 1; k++) {
            const int j = k < LENGTH / 2 ? 2 * k : 2 * k - LENGTH + 1;
            const float low = fminf(x[j], x[j + 1]);
            x[j + 1] = fmaxf(x[j], x[j + 1]);
            x[j] = low;
        }
#pragma unroll
    for (int j = 0; j < LENGTH; j++)
        sum += j * x[j];
    out[i] = sum;
}

__global__ void path_stack(const float *in, float *out, int n)
{
    extern __shared__ float stacks[];
    EACH_THREAD(i);
    float sum = 0;
    for (int j = 0; j < 8; j++)
        stacks[j * blockDim.x + threadIdx.x] = in[min(i, n - 1) + j * 64];
    for (int j = 0; j < 32; j++)
        sum += stacks[mix(i + j) % 8 * blockDim.x + threadIdx.x];
    if (i < n)
        out[i] = sum;
}

static const struct {
    const char *name;
    Kernel kernel;
    int smem_per_thread, barriers;
} cases[] = {
    {"copy4", copy4},
    {"gelu", gelu},
    {"gather", gather},
    {"blur5x5", blur5x5},
    {"search", search},
    {"collatz", collatz},
    {"option_price", option_price},
    {"block_sum", block_sum, 0, 1},
    {"bodies", bodies, 16, 1},
    {"lookup4k", lookup<1024>, 0, 1},
    {"lookup32k", lookup<8192>, 0, 1},
    {"sort48", sort<48>},
    {"sort112", sort<112>},
    {"path_stack", path_stack, 32},
};

static float time_us(Kernel kernel, int threads, int smem, const float *in, float *out, int n)
{
    const int launches = n < MOST ? 40 : 3;
    cudaStream_t stream = cudaStreamPerThread;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    cudaEvent_t start, stop;
    float ms[8];

    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < launches; i++)
        kernel<<<(n + threads - 1) / threads, threads, smem, stream>>>(in, out, n);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&replay, graph, 0));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    for (float &time : ms) {
        CHECK(cudaEventRecord(start, stream));
        CHECK(cudaGraphLaunch(replay, stream));
        CHECK(cudaEventRecord(stop, stream));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&time, start, stop));
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::sort(ms + 1, ms + 8); // The first replay warms up.
    return ms[4] * 1000 / launches;
}

int main()
{
    float *in, *out;

    CHECK(cudaMalloc(&in, sizeof(float4) * MOST));
    CHECK(cudaMalloc(&out, sizeof(float4) * MOST));
    fill<<<4 * MOST / 256, 256>>>(in);
    CHECK(cudaDeviceSynchronize());

    puts("kernel,registers,static_smem,smem_per_thread,barriers,total_threads,api_block,threads,"
         "microseconds");
    for (const auto &c : cases) {
        cudaFuncAttributes kernel;
        int grid, api_block;

        CHECK(cudaFuncGetAttributes(&kernel, c.kernel));
        CHECK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
            &grid, &api_block, c.kernel, [&](int threads) { return c.smem_per_thread * threads; }));
        for (int n : {12288, 500000, MOST})
            for (int threads = 32; threads <= kernel.maxThreadsPerBlock; threads += 32)
                printf("%s,%d,%zu,%d,%d,%d,%d,%d,%.3f\n", c.name, kernel.numRegs,
                       kernel.sharedSizeBytes, c.smem_per_thread, c.barriers, n, api_block, threads,
                       time_us(c.kernel, threads, c.smem_per_thread * threads, in, out, n));
    }
}
