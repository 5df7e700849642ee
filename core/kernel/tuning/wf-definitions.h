#pragma once

#include "kernel/wf-launch-list.h"

/* Gathers the launches that one edit reaches, to keep or withdraw their tunings together. */

/* The @launches (WfLaunch *) that the driver did not refuse, as a GPtrArray of them for each
 * definition that has a tuning with a result. The second function does that for a whole list. */
GPtrArray *wf_definitions_dup_tuned (const GPtrArray *launches);
GPtrArray *wf_launch_list_dup_tuned_definitions (const WfLaunchList *list);

/* Gives @launch its own copy of its tuning, which @list holds, and lends it to be changed. */
WfTuning *wf_launch_unshare_tuning (WfLaunch *launch, WfLaunchList *list);

/* Withdraws the result of each tuning among the @launches (WfLaunch *). */
void wf_definition_withdraw (const GPtrArray *launches, WfLaunchList *list, const char *reason);
