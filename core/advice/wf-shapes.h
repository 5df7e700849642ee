#pragma once

#include "advice/wf-row.h"

/* @threads as a block of 2 or 3 @dimensions that may be offered for @row; zero if there is none. */
WfShape wf_row_find_shape (const WfRow *row, int threads, int dimensions);

/* The one shape that a block of @threads should have for @row. Zero if it is a plain row of
 * threads, or if the code does not say. */
WfShape wf_row_find_own_shape (const WfRow *row, int threads);
