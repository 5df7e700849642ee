#pragma once

#include "kernel/wf-launch-list.h"

/* A kernel as its source defines it: the launches (WfLaunch *) of all its instances that the driver
 * accepted, with most time first. An edit reaches them all, so they are captured, tuned and
 * withdrawn together. It is never empty. */
typedef GPtrArray WfDefinition;

/* The WfDefinitions of the launches at those @indices (guint), in that order. */
GPtrArray *wf_launch_list_dup_definitions (const WfLaunchList *list, const GArray *indices);

/* The WfDefinitions that have a tuning with a result, among @launches (WfLaunch *) or in a list. */
GPtrArray *wf_definitions_dup_tuned (const GPtrArray *launches);
GPtrArray *wf_launch_list_dup_tuned_definitions (const WfLaunchList *list);

/* Gives @launch its own copy of its tuning, which @list holds, and lends it to be changed. */
WfTuning *wf_launch_unshare_tuning (WfLaunch *launch, WfLaunchList *list);

/* Withdraws the result of each of its tunings. */
void wf_definition_withdraw (const WfDefinition *self, WfLaunchList *list, WfReasonId reason);
