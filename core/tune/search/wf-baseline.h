#pragma once

#include "tune/search/wf-trials.h"

/* What comes before any variant: proves that the replay gives what the program's own launch gave,
 * poisons the output, and times the original as near to its time in the program as it can be made.
 * Fills in the rest of @self. If the launch cannot be tuned, concludes so and returns FALSE. */
gboolean wf_baseline_establish (WfTrials *self);
