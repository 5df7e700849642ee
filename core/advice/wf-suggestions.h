#pragma once

#include "advice/wf-finding.h"

/* Adds to @list what @rules ask for of: the block size, the next step, the slack and the grid. */
void wf_suggestions_add (GArray *list, const WfRow *row, guint rules);
