#pragma once

#include "hardware/wf-occupancy.h"

/* A block of @threads over 1, 2 or 3 axes, with x as near to one warp as it can be. All zeros if
 * @threads cannot be divided so. */
WfShape wf_shape_spread (int threads, int n_axes);
