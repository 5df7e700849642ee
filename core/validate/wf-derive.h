#pragma once

#include "hardware/wf-arch-derive.h"
#include "validate/wf-probe-backend.h"

/* Derives an architecture from the backend's device, without using @catalog's own row for it.
 * Figures that the device neither reports nor reveals to probes come from the nearest earlier
 * architecture. */
gboolean wf_arch_derive (WfProbeBackend *backend, const WfCatalog *catalog, WfArch *out_arch,
                         GError **error);
