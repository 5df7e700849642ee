#pragma once

#include "hardware/wf-arch-derive.h"
#include "validate/wf-bench.h"

/* Derives an architecture from the bench's device, without using @catalog's own row for it. Figures
 * that the device neither reports nor reveals to probes come from the nearest earlier
 * architecture. */
gboolean wf_arch_derive (WfBench *bench, const WfCatalog *catalog, WfArch *out_arch,
                         GError **error);
