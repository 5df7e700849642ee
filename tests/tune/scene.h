#pragma once

/* What the programs that are tuned on a GPU share. */

#include <vector>

#define KERNEL extern "C" __global__ void
#define PLACE (blockIdx.x * blockDim.x + threadIdx.x)
#define TOTAL (gridDim.x * blockDim.x)

template <typename T>
static T *
upload (const std::vector<T> &values)
{
  T *copy;

  cudaMalloc (&copy, values.size () * sizeof (T));
  cudaMemcpy (copy, values.data (), values.size () * sizeof (T), cudaMemcpyHostToDevice);
  return copy;
}

template <typename T>
static T *
zeros (int n)
{
  return upload (std::vector<T> (n));
}

static inline std::vector<float>
varied (int n)
{
  std::vector<float> values (n);

  for (int i = 0; i < n; i++)
    values[i] = 1 + (i * 2654435761U >> 8) / 16777216.0F;
  return values;
}
