#pragma once

#include "advice/wf-row.h"
#include "base/wf-records.h"

/* Adds the columns of a report's row: its kernel's fields, and then its results. */
void wf_records_add_row (WfRecords *self, const WfRow *row);

/* The same without the results: all that is needed to read @kernel back. */
void wf_records_add_kernel (WfRecords *self, const WfKernel *kernel);
