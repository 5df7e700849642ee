#pragma once

#include "tune/search/wf-scope.h"

/* The lines that turn the original of @launch's @tuning into its best variant, with comments that
 * say where each goes. They suit every launch in the @scope. */
char *wf_tuned_edit_dup (const WfLaunch *launch, const WfTuning *tuning, const WfScope *scope);
