#pragma once

#include "job/wf-device.h"
#include "trace/wf-launch-stats.h"
#include "trace/wf-loaded-code.h"

/* Makes a launch for each configuration of @stats, and completes it from the loaded @code. @devices
 * has a WfDevice for each of the devices in @stats, in the same order. */
WfLaunchList *wf_traced_launches_new (const WfLaunchStats *stats, const GArray *devices,
                                      const WfLoadedCode *code, const WfCatalog *catalog);
