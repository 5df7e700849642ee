#pragma once

#include "validate/wf-bench.h"
#include "validate/wf-validation-stream.h"

/* Opens @stream and times each workload at each occupancy that shared memory can hold it to. */
gboolean wf_latency_run (WfBench *bench, const WfArch *arch, WfStream *stream, GError **error);
