#pragma once

#include "project/patch/wf-source-patch.h"

/* Reads the files of @patch, and returns a flag for each of its items: whether the files already
 * have its edits. Returns NULL if they have none. The files decide, and no saved state, because a
 * patch may also be applied or reverted outside the window. */
gboolean *wf_source_patch_dup_applied (const WfSourcePatch *patch);
