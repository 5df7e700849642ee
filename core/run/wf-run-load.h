#pragma once

#include "run/wf-run.h"

/* Whether @bytes start like a saved run of @kind. The first 4 KiB are enough. */
gboolean wf_run_sniff (const WfRunKind *kind, const char *bytes, gsize length);

/* Fills the empty @self from a run that was saved as JSON lines, JSON or CSV, even if its stream
 * was cut. Text that is none of those leaves it empty. */
gboolean wf_run_load (WfRun *self, const char *bytes, gsize length, GError **error);
