// A neighbour on the GPU, for test_on_gpu.py. It prints a line once it is in place, and stays until
// it is killed or two minutes have passed.
//
//   busy spin       keeps every SM busy
//   busy hog BYTES  takes all free memory but BYTES

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <unistd.h>

__global__ void spin(long long clocks) {
  const long long start = clock64();
  while (clock64() - start < clocks) {
  }
}

static bool hog(size_t spared_bytes) {
  size_t free_bytes, total_bytes;
  void *memory;

  for (size_t chunk = size_t(1) << 36; chunk >= 1 << 21;) {
    if (cudaMemGetInfo(&free_bytes, &total_bytes) != cudaSuccess)
      return false;
    if (free_bytes < spared_bytes + chunk || cudaMalloc(&memory, chunk) != cudaSuccess)
      chunk /= 2;
  }
  return true;
}

int main(int argc, char **argv) {
  const bool hogs = argc == 3 && strcmp(argv[1], "hog") == 0;
  const time_t end = time(nullptr) + 120;

  if (cudaFree(nullptr) != cudaSuccess || (hogs && !hog(strtoull(argv[2], nullptr, 10))))
    return 1;
  puts("ready");
  fflush(stdout);

  while (time(nullptr) < end) {
    if (hogs)
      sleep(1);
    else
      spin<<<1024, 256>>>(5000000);
    if (cudaDeviceSynchronize() != cudaSuccess)
      return 1;
  }
  return 0;
}
