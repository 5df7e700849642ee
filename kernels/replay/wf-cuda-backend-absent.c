/* For a build without the CUDA toolkit. */

#include "replay/wf-cuda-backend.h"

#include "base/wf-error.h"

WfReplayBackend *
wf_cuda_backend_open (const WfLayout *layout, int cc, guint64 spare_bytes, GError **error)
{
  wf_unavailable (error, "this warpfit was built without the CUDA toolkit");
  return NULL;
}
