// Six everyday kernels, each held back by something else. kernels.log is what nvcc says of them.

// Light on everything: any block size fills the SM.
__global__ void scale(float *x, float factor, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= factor;
}

// One block per row, with a tree reduction: the block size must be a power of two.
__global__ void softmax(float *rows, int width)
{
    __shared__ float partial[1024];
    float *row = rows + (size_t)blockIdx.x * width, sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        sum += __expf(row[i]);
    partial[threadIdx.x] = sum;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        row[i] = __expf(row[i]) / partial[0];
}

// A private copy of the bins in each block: shared memory is the limit.
__global__ void histogram(const unsigned *keys, unsigned *counts, int n)
{
    constexpr int BINS = 12000;
    __shared__ unsigned bins[BINS];
    for (int i = threadIdx.x; i < BINS; i += blockDim.x)
        bins[i] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[keys[i] % BINS], 1);
    __syncthreads();
    for (int i = threadIdx.x; i < BINS; i += blockDim.x)
        atomicAdd(&counts[i], bins[i]);
}

// Each thread attends for one query, and keeps it and its output in registers.
template <int DIM>
__global__ void attention(const float *q, const float *k, const float *v, float *out, int queries,
                          int keys)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= queries)
        return;
    float query[DIM], sum[DIM] = {}, total = 0;
#pragma unroll
    for (int d = 0; d < DIM; d++)
        query[d] = q[(size_t)d * queries + i];
    for (int j = 0; j < keys; j++) {
        float score = 0;
#pragma unroll
        for (int d = 0; d < DIM; d++)
            score += query[d] * k[j * DIM + d];
        float weight = __expf(score);
        total += weight;
#pragma unroll
        for (int d = 0; d < DIM; d++)
            sum[d] += weight * v[j * DIM + d];
    }
#pragma unroll
    for (int d = 0; d < DIM; d++)
        out[(size_t)d * queries + i] = sum[d] / total;
}

template __global__ void attention<32>(const float *, const float *, const float *, float *, int, int);
template __global__ void attention<64>(const float *, const float *, const float *, float *, int, int);

// A chain of coupled values per thread, under launch bounds that leave too few registers for it.
__global__ void __launch_bounds__(256, 8) relax_chain(float *state, int n, int steps)
{
    constexpr int LENGTH = 48;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x[LENGTH];
#pragma unroll
    for (int j = 0; j < LENGTH; j++)
        x[j] = state[(size_t)j * n + i];
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int j = 0; j < LENGTH; j++)
            x[j] = 0.5f * x[j] + 0.25f * (x[(j + 1) % LENGTH] + x[(j + LENGTH - 1) % LENGTH]);
#pragma unroll
    for (int j = 0; j < LENGTH; j++)
        state[(size_t)j * n + i] = x[j];
}
