#pragma once

#include "validate/wf-bench.h"
#include "validate/wf-request.h"

/* Carries out @request on the device that @open_bench returns. A device that @catalog lacks gets a
 * derived row there. If the run is cancelled or the device fails, the stream is still closed, and
 * keeps what was measured. */
gboolean wf_validate (const WfRequest *request, WfBench *(*open_bench) (int index, GError **error),
                      WfCatalog *catalog, WfValidationStream *stream, GError **error);
