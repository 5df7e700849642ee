#pragma once

#include "toolchain/freedom/wf-view.h"

/* Whether nothing that @body does can tell the launches of @view apart, if its arguments and what
 * it reads from memory cannot. Only plain arithmetic may hold a value that differs between them.
 *
 * @strides, if not NULL, has room for each register. It is set for those that a loop advances by a
 * multiple of the grid's total. */
gboolean wf_proof_holds (const WfPtxBody *body, const WfView *view, gboolean *strides);
