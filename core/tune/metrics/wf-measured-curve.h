#pragma once

#include "tune/search/wf-trials.h"

/* Times the original launch with ever fewer blocks on an SM, and sets the curve in its metrics.
 * Unused dynamic shared memory keeps the other blocks out, so the code stays the same, and the
 * carve-out is pinned, so that L1 keeps its size. */
void wf_measured_curve_find (WfTrials *trials);
