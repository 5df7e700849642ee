#pragma once

#include "tune/wf-bounds.h"

/* Advice offers a register cap only after it has been compiled. */

/* Fills @out with what the next step of @row compiled to, from @steps of a sweep in which it was
 * row number @index. Returns FALSE if they do not have it, or if the compiler at hand does not
 * reproduce the kernel as it is. */
gboolean wf_next_cap_find (const GArray *steps, guint index, const WfRow *row, WfCapped *out);

/* Compiles the next step of the rows of @report that came from a source file or a binary with PTX,
 * and sets their `capped`. It does nothing where that would be slow, or where it fails: `bounds`
 * does the same on request, and reports its errors. @report must not be shared with another thread
 * yet. */
void wf_next_caps_compile (WfReport *report, const WfReadOptions *options);
