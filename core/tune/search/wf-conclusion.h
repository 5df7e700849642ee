#pragma once

#include "tune/search/wf-definition-tuning.h"

/* Gives the tuning of each launch its outcome, its reason and the patch, if an edit was chosen.
 * Without one, @stop says why the work ended early, or is WF_REASON_NONE. */
void wf_definition_tuning_conclude (const WfDefinitionTuning *self, WfReasonId stop);
