#pragma once

#include "project/patch/wf-patch-plan.h"

/* Compares the launches of a compiled @copy with the plan's. Both return why its edits must not be
 * offered, or NULL. */

/* For a copy that has only the @candidate of @proposal. If that passes, it adds what was read back
 * to the proposal's text. */
const char *wf_read_back_candidate (const WfPatchPlan *plan, const WfProject *copy,
                                    WfProposal *proposal, const WfCandidate *candidate);

/* For a copy that has all the accepted candidates. */
const char *wf_read_back_all (const WfPatchPlan *plan, const WfProject *copy);
