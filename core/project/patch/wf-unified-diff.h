#pragma once

#include "project/patch/wf-patch-plan.h"
#include "project/patch/wf-source-patch.h"

/* Gives @patch the @edits of the files of @plan, as a diff of the user's own. */
void wf_source_patch_set_edits (WfSourcePatch *patch, const WfPatchPlan *plan,
                                const GPtrArray *edits);
