#pragma once

#include "advice/wf-row.h"
#include "kernel/wf-report-column.h"

/* Writes the columns of wf-report-columns.def. */
void wf_records_add_row (WfRecords *self, const WfRow *row);

/* The same from the column @first up to, but without, the column @end, so that a table can put its
 * own columns among them. NULL stands for the start or the end of the row. */
void wf_records_add_row_part (WfRecords *self, const WfRow *row, const char *first,
                              const char *end);
