/* The back end of a build without CUDA. */

#include "base/wf-error.h"
#include "probe/wf-gpu.h"

#define ABSENT                                                                                     \
  "this warpfit was built without CUDA, so it cannot use a local GPU. Install the CUDA toolkit "   \
  "and build it again"

GArray *
wf_gpu_list (GError **error)
{
  wf_unavailable (error, ABSENT);
  wf_error_suggest (error, WF_REMEDY_CHOOSE_HOST);
  return NULL;
}

WfProbeBackend *
wf_gpu_open (int index, GError **error)
{
  wf_unavailable (error, ABSENT);
  wf_error_suggest (error, WF_REMEDY_CHOOSE_HOST);
  return NULL;
}
