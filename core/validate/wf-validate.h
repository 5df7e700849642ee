#pragma once

#include "validate/wf-probe-backend.h"
#include "validate/wf-validation-job.h"

/* Carries out @request on the device that @open_backend returns. A device that @catalog lacks gets
 * a derived row there. If the run is cancelled or the device fails, the stream is still closed, and
 * keeps what was measured. */
gboolean wf_validate (const WfValidationJob *request,
                      WfProbeBackend *(*open_backend) (int index, GError **error),
                      WfCatalog *catalog, WfValidationStream *stream, GError **error);
