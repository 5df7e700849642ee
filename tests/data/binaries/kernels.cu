// Kernels whose launch attributes and shared memory can be read off the source.

extern "C" __global__ void plain(float *x) { x[threadIdx.x] *= 2; }

extern "C" __global__ void __launch_bounds__(192) bounded(float *x) {
  __shared__ float tile[640];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[639 - threadIdx.x];
}

extern "C" __global__ void dynamic(float *x) {
  extern __shared__ float cells[];
  cells[threadIdx.x] = x[threadIdx.x];
  asm volatile("bar.sync 3;" ::: "memory");
  x[threadIdx.x] = cells[threadIdx.x ^ 1];
}

#if __CUDA_ARCH__ >= 900
#define CLUSTER __cluster_dims__(2, 2, 1)
#else
#define CLUSTER
#endif
extern "C" __global__ void CLUSTER clustered(float *x) { x[blockIdx.x] += 1; }

__device__ __noinline__ float pick(const float *x, int i) {
  float table[24];
  for (int k = 0; k < 24; k++) table[k] = x[k * i];
  return table[i % 24];
}

template <int N> __global__ void caller(float *x, int i) {
  __shared__ float sums[N];
  sums[threadIdx.x] = pick(x, i);
  __syncthreads();
  x[threadIdx.x] = sums[i];
}
template __global__ void caller<32>(float *, int);
