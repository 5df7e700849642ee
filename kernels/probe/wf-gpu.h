#pragma once

#include "validate/wf-probe-backend.h"

/* The GPUs of this machine. Both load the driver, and fail with WF_ERROR_UNAVAILABLE. */

/* An array of WfDevice, never empty. */
GArray *wf_gpu_list (GError **error);

WfProbeBackend *wf_gpu_open (int index, GError **error);
