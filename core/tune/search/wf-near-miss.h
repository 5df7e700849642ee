#pragma once

#include "tune/search/wf-trials.h"

/* Times the variants that were rejected for what may be rounding. If one passes every other check
 * and is surely faster than the @leader, it becomes the tuning's near miss. */
void wf_near_miss_find (WfTrials *trials, const WfVariant *leader);
