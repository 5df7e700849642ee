#pragma once

#include "measure/wf-bench.h"
#include "measure/wf-stream.h"

/* Opens @stream and times each workload at each occupancy that shared memory can hold it to. */
gboolean wf_timing_run (WfBench *bench, const WfArch *arch, WfStream *stream, GError **error);
