#pragma once

#include "advice/wf-finding.h"

/* Adds the finding that names a block size for the evaluated @row, or says why none is named. */
void wf_size_advice_add (GArray *list, const WfRow *row);

/* Why the evaluated row has the size that it has, or none, in one sentence. */
const char *wf_row_get_size_reason (const WfRow *row);

/* Why the first size of its shortlist was picked, in one sentence. */
const char *wf_row_get_choice_reason (const WfRow *row);

/* A shape of 2 or 3 @n_axes to name beside @threads, one of the sizes that the row recommends; all
 * zeros if there is none. */
WfShape wf_row_find_shape (const WfRow *row, int threads, int n_axes);

/* A short label for the basis of the recommended size, or for the lack of one: "stated", "if any
 * size works", "written for one size". It is empty if no size can launch. */
const char *wf_row_get_basis_label (const WfRow *row);

/* A word or two for where the row's block size comes from: "example", "recommended", "bound" or
 * "what-if", among others. It is NULL for a stated size. */
const char *wf_row_get_size_origin (const WfRow *row);
