#pragma once

#include "advice/wf-finding.h"

/* Adds to @list a note for each assumption or caveat behind the results of an evaluated @row. */
void wf_notes_add (GArray *list, const WfRow *row);

/* The texts of the notes on the input or the GPU that all the @rows (WfRow) have. The array is
 * null-terminated. */
GPtrArray *wf_notes_dup_common (const GArray *rows);
