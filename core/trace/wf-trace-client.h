#pragma once

#include "model/wf-catalog.h"
#include "run/wf-ssh.h"
#include "trace/wf-trace.h"

/* Has @host record the program of @trace, which keeps our stdin and stderr, and whose stdout goes
 * to @print. @catalog may gain an architecture. After a failure, @trace has what arrived before. */
gboolean wf_trace_on_host (WfTrace *trace, const WfHost *host, WfCatalog *catalog,
                           gboolean (*print) (const char *bytes, gsize length),
                           WfProgress *progress, GError **error);
