/* A libcuda.so.1 from the days of CUDA 11.4, as far as the runtime looks before it gives up. */

int cuDriverGetVersion (int *out_version);

int
cuDriverGetVersion (int *out_version)
{
  *out_version = 11040;
  return 0;
}
