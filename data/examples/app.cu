// A program to trace and tune: the kernels of kernels.cu and a 2D stencil, each launched at a size
// that somebody might have picked without measuring. tuned.json is what an H200 made of it.
//
//     nvcc -arch=native -lineinfo app.cu -o app
//     warpfit tune -o tuned.json -- ./app

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernels.cu"

// One step of heat flow on a square plate.
__global__ void diffuse(const float *before, float *after, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1)
        return;
    const float *here = before + (size_t)y * side + x;
    after[(size_t)y * side + x] = 0.25f * (here[-1] + here[1] + here[-side] + here[side]);
}

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "app: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// Scattered values from 0 up to the limit, on the GPU.
template <typename T> static T *make(size_t count, T limit)
{
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = T((unsigned(i) * 2654435761u >> 8) / 16777216.0 * limit);
    T *copy;
    check(cudaMalloc(&copy, count * sizeof(T)));
    check(cudaMemcpy(copy, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

int main()
{
    const int side = 4096, n = side * side, chains = 1 << 18, queries = 1 << 16, keys = 64;
    float *plate = make(n, 1.0f), *next = make(n, 1.0f), *rows = make(n, 1.0f);
    float *state = make(48 * chains, 1.0f), *out = make(64 * queries, 1.0f);
    float *q = make(64 * queries, 0.1f), *k = make(64 * keys, 0.1f), *v = make(64 * keys, 1.0f);
    unsigned *samples = make(n, 1u << 24), *counts = make(12000, 0u);

    for (int step = 0; step < 20; step++) {
        diffuse<<<dim3(side / 8, side / 8), dim3(8, 8)>>>(plate, next, side);
        diffuse<<<dim3(side / 8, side / 8), dim3(8, 8)>>>(next, plate, side);
        scale<<<n / 1024, 1024>>>(plate, 0.999f, n);
        scale<<<1, 1024>>>(v, 0.999f, 1024);
        softmax<<<side, 256>>>(rows, side);
        histogram<<<264, 256>>>(samples, counts, n);
        attention<32><<<queries / 256, 256>>>(q, k, v, out, queries, keys);
        attention<64><<<queries / 256, 256>>>(q, k, v, out, queries, keys);
        relax_chain<<<chains / 256, 256>>>(state, chains, 4);
        check(cudaGetLastError());
    }

    float middle;
    check(cudaMemcpy(&middle, plate + n / 2 + side / 2, sizeof middle, cudaMemcpyDeviceToHost));
    printf("The middle of the plate is at %.6f.\n", middle);
}
