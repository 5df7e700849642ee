// Times the two kernels that docs/walkthrough.md tunes, from the copy of kernels.cu on the include
// path:
//
//   nvcc -arch=sm_90 -I data/examples tests/bench/time-walkthrough.cu -o timer && ./timer

#include <kernels.cu>

#include <algorithm>
#include <cstdio>

constexpr int THREADS = 1 << 20, KEYS = 256, STEPS = 100;

// The median of seven runs, after one to warm up.
template <typename Launch> static void report(const char *name, int threads, Launch launch)
{
    cudaEvent_t start, stop;
    float ms[8];

    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (float &time : ms) {
        cudaEventRecord(start);
        launch((THREADS + threads - 1) / threads, threads);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&time, start, stop);
    }
    std::sort(ms + 1, ms + 8);
    const cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess)
        printf("%s, %d threads: %.3f ms\n", name, threads, ms[4]);
    else
        printf("%s, %d threads: %s\n", name, threads, cudaGetErrorString(status));
}

int main()
{
    const size_t bytes = sizeof(float) * 64 * THREADS;
    float *in, *out;

    if (cudaMalloc(&in, bytes) != cudaSuccess || cudaMalloc(&out, bytes) != cudaSuccess)
        return puts(cudaGetErrorString(cudaGetLastError())), 1;
    cudaMemset(in, 0, bytes);
    cudaMemset(out, 0, bytes);

    report("relax_chain", 256,
           [&](int grid, int block) { relax_chain<<<grid, block>>>(out, THREADS, STEPS); });
    for (int threads : {64, 128, 256, 512})
        report("attention<64>", threads, [&](int grid, int block) {
            attention<64><<<grid, block>>>(in, in, in, out, THREADS, KEYS);
        });
}
