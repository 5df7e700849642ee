#pragma once

#include "advice/wf-row.h"

/* Returns a WfWarning for each reason why some of @rows have no results, or only estimated ones.
 * Kernels with the same reason share one warning. The rows of a kernel must be adjacent. The array
 * frees the warnings' texts. */
GArray *wf_row_warnings_new (const WfRow *const *rows, guint n_rows);
