#pragma once

#include "advice/wf-row.h"

/* How much of one of an SM's resources the resident blocks of a launch hold. */
typedef struct
{
  gint64 used, capacity; /* The capacity is 0 where the SM has no such limit. */
} WfSmUse;

/* For a judged row. If it cannot launch, this is what one block would take. */
WfSmUse wf_row_get_sm_use (const WfRow *row, WfResource resource);
