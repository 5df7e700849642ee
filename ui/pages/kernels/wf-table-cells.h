#pragma once

#include "widgets/wf-line-factory.h"

/* The cells of the table of kernels. Its columns are WfColumns. */
extern const WfLineView wf_table_cells_view;

const char *wf_column_get_title (WfColumn column);
gboolean wf_column_is_of_numbers (WfColumn column);
