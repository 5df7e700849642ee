#pragma once

#include "advice/wf-finding.h"

/* Adds the finding that names a block size for the judged @row, if one can launch. */
void wf_size_advice_add (GArray *list, const WfRow *row);

/* A word or two on what the recommended size rests on: "stated", "guess", "written for one size".
 * Empty if there is no such size. */
const char *wf_row_get_basis_label (const WfRow *row);

/* Whether its size is only guessed although the code is written for one, so that showing the
 * number would mislead. */
gboolean wf_row_hides_guess (const WfRow *row);

/* Where the block size that its results are for comes from, in a word: "guess", "bound", "required"
 * or "suggested" if its use states none, "what-if" if one is being tried, and otherwise NULL. */
const char *wf_row_get_size_origin (const WfRow *row);
