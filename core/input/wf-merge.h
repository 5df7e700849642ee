#pragma once

#include "input/wf-kernel-record.h"
#include "kernel/wf-launch-list.h"

/* Merging records that are known to be of one build. */

/* Fills in @known with what @incoming says about the same build. Earlier values win, so merge the
 * most detailed inputs first. */
void wf_merge_build (WfLaunch *known, const WfLaunch *incoming);

/* Gives all @members (WfKernelRecord) the merged build of @known, and drops each member whose
 * launch another member also describes. The remaining members list the dropped ones' inputs among
 * their sources. */
void wf_merge_launches (GPtrArray *members, const WfLaunch *known, WfLaunchList *list);
