#pragma once

#include "advice/wf-row.h"

/* How much of one of an SM's resources the resident blocks of a launch hold. */
typedef struct
{
  gint64 used, capacity; /* The capacity is 0 where the SM has no such limit. */
} WfSmUtilization;

/* For a evaluated row. If it cannot launch, this is what one block would take. */
WfSmUtilization wf_row_get_sm_utilization (const WfRow *row, WfResource resource);
