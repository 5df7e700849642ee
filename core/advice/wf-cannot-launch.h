#pragma once

#include "advice/wf-finding.h"

/* Adds the finding of a row that cannot launch: the cause, and how to mend it. */
void wf_cannot_launch_add (GArray *list, const WfRow *row);

/* The call that mends a @lack of an opt-in; NULL for any other cause. */
char *wf_row_dup_opt_in_code (const WfRow *row, WfLaunchError lack);
