#pragma once

#include "inject/wf-launch-calls.h"

/* Picks out the launches that Warpfit wants captured. Without wishes, none of this does anything.
 */

void wf_wishes_open (void);

/* Before and after each call to the driver that launches a kernel. While one launch is being
 * captured, those of other threads wait. */
void wf_wishes_begin_launch (WfLaunchCall kind, const CUpti_CallbackData *call);
void wf_wishes_end_launch (int error);
