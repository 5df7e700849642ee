#pragma once

#include "validate/wf-bench.h"

/* The GPUs of this machine. Both load the driver, and fail with WF_ERROR_UNAVAILABLE. */

/* An array of WfDevice, never empty. */
GArray *wf_gpu_list (GError **error);

WfBench *wf_gpu_open (int index, GError **error);
