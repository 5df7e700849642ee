#pragma once

#include "model/wf-catalog.h"

/* Architecture rows and the limits that a device reports, which come as a WfArch too: @properties.
 * Its max_cluster_portable only says whether the device has clusters. */

#define WF_PORTABLE_CLUSTER 8

/* A sentence for each column in which @row departs from them. */
GPtrArray *wf_arch_compare (const WfArch *row, const WfArch *properties);

/* A row for a device of capability @cc that owes nothing to @catalog's own row for it. What no
 * device reports, such as its barriers and clusters, comes from the nearest earlier architecture.
 */
gboolean wf_arch_derive_from_limits (const WfCatalog *catalog, int cc, const WfArch *properties,
                                     WfArch *out_arch, GError **error);
