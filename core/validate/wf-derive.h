#pragma once

#include "model/wf-catalog.h"
#include "validate/wf-bench.h"

/* A sentence for each column in which @row departs from what a device reports in @properties. */
GPtrArray *wf_arch_compare (const WfArch *row, const WfArch *properties);

/* A row for the bench's device that owes nothing to @catalog's own row for it. What the device
 * neither reports nor shows when asked comes from the nearest earlier architecture. */
gboolean wf_arch_derive (WfBench *bench, const WfCatalog *catalog, WfArch *out_arch,
                         GError **error);
