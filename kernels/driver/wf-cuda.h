#pragma once

#include "job/wf-device.h"

#include <cuda_runtime_api.h>

/* Turns a failure into a WF_ERROR_UNAVAILABLE. @action completes "the GPU failed to …". */
gboolean wf_cuda_check (cudaError_t status, const char *action, GError **error);

/* The number of devices; or 0, with the reason why there is none. */
int wf_cuda_count_devices (GError **error);

/* Describes a device and the limits that it reports, without creating a context on it. */
gboolean wf_cuda_describe (int index, WfDevice *out_device, WfArch *out_arch, GError **error);
