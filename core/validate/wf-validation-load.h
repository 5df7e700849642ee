#pragma once

#include "validate/wf-validation.h"

/* Whether @bytes start like saved results. The first 4 KiB are enough. */
gboolean wf_validation_sniff (const char *bytes, gsize length);

/* Reads results that were saved as JSON lines, JSON or CSV, even if their stream was cut. */
WfValidation *wf_validation_load (const char *bytes, gsize length, GError **error);
