#pragma once

#include "toolchain/ptx/wf-ptx-body.h"

/* Another total deals the turns of a grid-stride loop to other threads. This tells whether a turn
 * is indifferent to that: it knows its place only by the loop's index, and takes nothing over from
 * the turn before. @strides is from wf_proof_holds(), and @axis is the grid's. */
gboolean wf_stride_has_independent_turns (const WfPtxBody *body, const gboolean *strides, int axis);
