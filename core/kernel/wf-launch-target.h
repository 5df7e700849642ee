#pragma once

#include "hardware/wf-catalog.h"
#include "kernel/wf-launch.h"

/* Chooses the GPU or architecture to evaluate a kernel on, and which of its builds a device would
 * run. */

/* The kernel's own GPU, or else its architecture; WF_NO_TARGET if we know neither. */
WfTarget wf_launch_get_target (const WfLaunch *launch, const WfCatalog *catalog);

/* The target for @launch when the user asks for @wanted, which may be WF_NO_TARGET. */
WfTarget wf_launch_choose_target (const WfLaunch *launch, const WfCatalog *catalog,
                                  WfTarget wanted);

/* Whether @launch's code can run on @device. Code of unknown architecture is assumed to run. */
WfFit wf_launch_get_fit (const WfLaunch *launch, const WfCatalog *catalog, const WfArch *device);

/* Ranks a build for @device; lower is better. The build that the driver would pick ranks first, and
 * then builds of closer architectures. Returns WF_UNKNOWN if the architecture is unknown. */
int wf_launch_get_rank (const WfLaunch *launch, const WfCatalog *catalog, const WfArch *device);
