#pragma once

#include "kernel/wf-launch-list.h"

/* Each run of a program replaces the one before, which would lose its tunings. This copies the
 * tunings of @earlier to the kernels in @launches that have none and whose launch and resources are
 * unchanged. */
void wf_earlier_tunings_pass_on (const WfLaunchList *earlier, WfLaunchList *launches);
