#pragma once

#include "model/wf-catalog.h"
#include "trace/wf-spool-format.h"
#include "trace/wf-trace.h"

/* Adds a GPU that a program used to the devices of @trace. If @catalog lacks its architecture, or
 * has other limits for it, a row that is derived from the device goes to both. */
void wf_traced_gpu_add (WfTrace *trace, const WfSpoolDevice *gpu, WfCatalog *catalog);
