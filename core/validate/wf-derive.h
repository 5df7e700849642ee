#pragma once

#include "model/wf-arch-derive.h"
#include "validate/wf-bench.h"

/* A row for the bench's device that owes nothing to @catalog's own row for it. What the device
 * neither reports nor shows when asked comes from the nearest earlier architecture. */
gboolean wf_arch_derive (WfBench *bench, const WfCatalog *catalog, WfArch *out_arch,
                         GError **error);
