#pragma once

#include "advice/wf-row.h"
#include "model/wf-kernel-list.h"

/* One kernel's records for different architectures are its builds. */

/* The kernel's own GPU, or else its architecture; WF_NO_TARGET if we know neither. */
WfTarget wf_build_get_target (const WfKernel *kernel, const WfCatalog *catalog);

/* Whether @kernel's code can run on @device. Code of no known architecture is taken to. */
WfFit wf_build_get_fit (const WfKernel *kernel, const WfCatalog *catalog, const WfArch *device);

/* Lower for the build that the driver would rather pick, and then for the better estimate.
 * WF_UNKNOWN for code of no known architecture. */
int wf_build_get_rank (const WfKernel *kernel, const WfCatalog *catalog, const WfArch *device);

/* The builds (const WfKernel *) in @kernels that share @kernel's name, @kernel itself first. */
GPtrArray *wf_builds_new (const WfKernelList *kernels, const WfKernel *kernel);

/* The one of @builds that would run on @device, or else the nearest. */
const WfKernel *wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog,
                                const WfArch *device);

/* Of the sizes recommended for @rows (const WfRow *), the commonest that launches for all of them;
 * 0 if there is none. */
int wf_rows_find_safe_threads (const GPtrArray *rows);
