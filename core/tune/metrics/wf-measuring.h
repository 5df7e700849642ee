#pragma once

#include "tune/search/wf-trials.h"

/* Measures the original launch of @trials, which must have a baseline, and gives its tuning the
 * metrics and a diagnosis. It does so once, and leaves out what there is no time for. */
void wf_measuring_run (WfTrials *trials);
