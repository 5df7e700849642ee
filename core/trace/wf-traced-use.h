#pragma once

#include "run/wf-device.h"
#include "trace/wf-loaded-code.h"
#include "trace/wf-tally.h"

/* A use for each configuration of @tally, joined with its @code. The @devices (WfDevice) are the
 * tally's. */
WfUseList *wf_traced_uses_new (const WfTally *tally, const GArray *devices,
                               const WfLoadedCode *code, const WfCatalog *catalog);
