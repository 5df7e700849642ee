#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch.h"

/* Adjusts a launch from a profiler, using the fact that it ran successfully. It corrects rounded
 * shared memory sizes that would not fit, drops a carve-out that was only the driver's own choice,
 * and infers the opt-in to more than 48 KiB. Call it after all inputs are joined. Any other launch
 * is left unchanged. */
void wf_profiled_launch_correct (WfLaunch *launch, const WfReadOptions *options);
