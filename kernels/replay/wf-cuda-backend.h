#pragma once

#include "replay/wf-replay-backend.h"

/* The WfReplayBackendOpenFunc of a real GPU. It must be the process's first launch of CUDA. */
WfReplayBackend *wf_cuda_backend_open (const WfLayout *layout, int cc, guint64 spare_bytes,
                                       GError **error);
