#pragma once

#include "validate/wf-bench.h"
#include "validate/wf-request.h"
#include "validate/wf-validation-stream.h"

/* Carries out @request on @bench. A device that @catalog lacks gets a derived row there. If the run
 * is cancelled or the device fails, the stream is still closed, and keeps what was measured. */
gboolean wf_validate (const WfRequest *request, WfBench *bench, WfCatalog *catalog,
                      WfStream *stream, GError **error);
