#pragma once

#include "validate/wf-probe-backend.h"
#include "validate/wf-validation-stream.h"

/* Opens @stream, and times each workload at every occupancy that can be set by varying its dynamic
 * shared memory. */
gboolean wf_latency_run (WfProbeBackend *backend, const WfArch *arch, WfValidationStream *stream,
                         GError **error);
