/* The back end of a build without CUDA. */

#include "probe/wf-gpu.h"

#define ABSENT                                                                                     \
  "this warpfit was built without CUDA, so it cannot use a local GPU. Install the CUDA toolkit "   \
  "and build it again, or use --host"

GArray *
wf_gpu_list (GError **error)
{
  wf_device_fail (error, ABSENT);
  return NULL;
}

WfBench *
wf_gpu_open (int index, GError **error)
{
  wf_device_fail (error, ABSENT);
  return NULL;
}
