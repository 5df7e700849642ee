#pragma once

#include "hardware/wf-catalog.h"

/* Compares rows of the architecture table with the limits that a device reports, and derives rows
 * from them. The reported limits are passed as a WfArch called @properties, in which
 * max_cluster_portable only says whether the device supports clusters. */

#define WF_PORTABLE_CLUSTER 8

/* Returns a sentence for each column in which @row differs from @properties. */
GPtrArray *wf_arch_compare (const WfArch *row, const WfArch *properties);

/* Builds a row for a device of capability @cc, ignoring any row that @catalog has for it. Values
 * that no device reports, such as its barrier and cluster limits, come from the nearest earlier
 * architecture. */
gboolean wf_arch_derive_from_limits (const WfCatalog *catalog, int cc, const WfArch *properties,
                                     WfArch *out_arch, GError **error);
