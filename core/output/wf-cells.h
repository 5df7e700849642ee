#pragma once

#include "advice/wf-row.h"
#include "base/wf-table.h"

/* Cells that several tables share: a kernel's short name, and a row's architecture or occupancy. */
void wf_table_add_arch (WfTable *table, const WfRow *row);
WfWord wf_row_format_occupancy (const WfRow *row);
