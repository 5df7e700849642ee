#pragma once

#include "project/patch/wf-patch-plan.h"

/* Adds a proposal for each launch site whose recommended block is not the one that it has. */
void wf_propose_blocks (const WfPatchPlan *plan);

/* Adds one for each definition that needs a register cap to launch, or may gain a block from one;
 * and one without candidates for any other launch that fails. It skips the kernels that get a new
 * block. */
void wf_propose_caps (const WfPatchPlan *plan);
