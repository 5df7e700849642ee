#pragma once

#include "model/wf-catalog.h"
#include "model/wf-use.h"

/* Where a kernel is judged, and which of its builds a device would run. */

/* The kernel's own GPU, or else its architecture; WF_NO_TARGET if we know neither. */
WfTarget wf_use_get_target (const WfUse *use, const WfCatalog *catalog);

/* Where it is judged if the user asks for @wanted, which may be WF_NO_TARGET. */
WfTarget wf_use_choose_target (const WfUse *use, const WfCatalog *catalog, WfTarget wanted);

/* Whether @use's code can run on @device. Code of no known architecture is taken to. */
WfFit wf_use_get_fit (const WfUse *use, const WfCatalog *catalog, const WfArch *device);

/* Lower for the build that the driver would rather pick, and then for the better estimate.
 * WF_UNKNOWN for code of no known architecture. */
int wf_use_get_rank (const WfUse *use, const WfCatalog *catalog, const WfArch *device);
