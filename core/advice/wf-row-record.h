#pragma once

#include "advice/wf-row.h"
#include "base/wf-records.h"

/* Adds the columns of a report's row: its kernel's fields, and then its results. */
void wf_records_add_row (WfRecords *self, const WfRow *row);

/* The same in two parts, so that a table can put columns of its own between them. The early columns
 * are those of 0.1.0. Add a new column at the end of the late ones, so that no released column
 * moves. */
void wf_records_add_early_columns (WfRecords *self, const WfRow *row);
void wf_records_add_late_columns (WfRecords *self, const WfRow *row);

/* A row without its results: all that is needed to read @launch back. */
void wf_records_add_launch (WfRecords *self, const WfLaunch *launch);
