#pragma once

#include "advice/wf-row.h"
#include "base/wf-table.h"

/* How tables for people show a row's name, share of the time, architecture and occupancy. */
char *wf_row_dup_short_label (const WfRow *row);
WfWord wf_word_share (double percent);
void wf_table_add_share (WfTable *table, double percent);
void wf_table_add_arch (WfTable *table, const WfRow *row);
WfWord wf_row_format_occupancy (const WfRow *row);

/* The stated block size, or the example that the row is evaluated at in parentheses. */
void wf_table_add_threads (WfTable *table, const WfRow *row);
