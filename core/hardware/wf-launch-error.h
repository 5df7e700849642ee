#pragma once

#include "hardware/wf-occupancy.h"

/* The stable code of the launch_error column; NULL for WF_LAUNCH_OK. */
const char *wf_launch_error_get_key (WfLaunchError error);

/* A code that a later version added reads as WF_LAUNCH_REFUSED. */
WfLaunchError wf_launch_error_parse (const char *key);

/* The cause, with its figures, and the largest block that can run; NULL if @demand can run. */
char *wf_launch_error_dup_text (const WfArch *arch, const WfDemand *demand);

/* The most threads that a block of this kernel can have; 0 if no size can run. */
int wf_demand_find_largest_block (const WfArch *arch, const WfDemand *demand);
