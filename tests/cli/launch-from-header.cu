// Takes launch bounds and a block size from an exported header. Exits with 77 if there is no GPU.

#include "block_sizes.h"

#include <cstdio>

__global__ void __launch_bounds__(WARPFIT_HISTOGRAM_THREADS_FOR(WARPFIT_CC)) count(int *threads)
{
    atomicAdd(threads, 1);
}

int main()
{
    cudaFuncAttributes attributes;
    int *counter, counted = 0;

    if (cudaMalloc(&counter, sizeof *counter) != cudaSuccess)
        return 77;
    cudaMemset(counter, 0, sizeof *counter);
    cudaFuncGetAttributes(&attributes, count);

    const int threads = WARPFIT_HISTOGRAM_THREADS_FOR(attributes.ptxVersion);
    count<<<1, threads>>>(counter);
    cudaMemcpy(&counted, counter, sizeof counted, cudaMemcpyDeviceToHost);
    printf("%d threads ran of %d, under a bound of %d\n", counted, threads,
           attributes.maxThreadsPerBlock);
    return counted != threads || threads != attributes.maxThreadsPerBlock;
}
