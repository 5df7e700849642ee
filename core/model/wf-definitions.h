#pragma once

#include "model/wf-use-list.h"

/* Gathers the launches that one edit reaches, to keep or withdraw their tunings together. */

/* The @uses (WfUse *) that the driver did not refuse, as a GPtrArray of them for each definition
 * that has a tuning with a result. The second function does that for a whole list. */
GPtrArray *wf_definitions_dup_tuned (const GPtrArray *uses);
GPtrArray *wf_use_list_dup_tuned_definitions (const WfUseList *list);

/* Gives @use its own copy of its tuning, which @list holds, and lends it to be changed. */
WfTuning *wf_use_unshare_tuning (WfUse *use, WfUseList *list);

/* Withdraws the result of each tuning among the @launches (WfUse *). */
void wf_definition_withdraw (const GPtrArray *launches, WfUseList *list, const char *reason);
