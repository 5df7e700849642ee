// A seed for the reader of line tables: a kernel that spills, in a small cubin.
__global__ void __launch_bounds__(1024, 2) spilling(volatile float *p)
{
  float v[36];
#pragma unroll
  for (int k = 0; k < 36; k++)
    v[k] = p[k];
#pragma unroll
  for (int k = 0; k < 36; k++)
    p[k] = v[35 - k];
}
