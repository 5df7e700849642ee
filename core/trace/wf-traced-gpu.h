#pragma once

#include "hardware/wf-catalog.h"
#include "trace/wf-spool-format.h"
#include "trace/wf-trace.h"

/* Adds a GPU that a program used to the devices of @trace. If @catalog lacks its architecture, or
 * has other limits for it, an architecture is derived from the device and added to both @catalog
 * and @trace. */
void wf_traced_gpu_add (WfTrace *trace, const WfSpoolDevice *gpu, WfCatalog *catalog);
