#pragma once

#include "tune/search/wf-scope.h"

/* The edits that turn the original of @launch's @tuning into its best variant. They suit every
 * launch in the @scope. */
GPtrArray *wf_tuned_patch_new (const WfLaunch *launch, const WfTuning *tuning,
                               const WfScope *scope);
