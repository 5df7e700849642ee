#pragma once

#include "toolchain/ptx/wf-ptx-body.h"

/* What becomes of a thread whose index is far beyond the problem, such as those that rounding a
 * grid up adds. Unlike the proof of freedom, this recognises the usual ways of writing a kernel. */

/* Whether such a thread, along @axis, touches no memory by its index and writes none. */
gboolean wf_excess_is_idle (const WfPtxBody *body, int axis);

/* Whether a loop ends by comparing one of the registers that are set in @strides with a limit. */
gboolean wf_excess_ends_loop (const WfPtxBody *body, const gboolean *strides);
