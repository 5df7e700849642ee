#pragma once

#include "input/log/wf-log-statement.h"

/* The lines that hold figures. Each function fills in @statement, or returns FALSE and leaves the
 * cursor where it was. */

/* "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" */
gboolean wf_figures_take_frame (WfCursor *cursor, WfStatement *statement);

/* "Used 40 registers, used 1 barriers, 4608 bytes smem" */
gboolean wf_figures_take_used (WfCursor *cursor, WfStatement *statement);

/* "REG:8 STACK:0 SHARED:4096 LOCAL:0 CONSTANT[0]:364" */
gboolean wf_figures_take_listed (WfCursor *cursor, WfStatement *statement);
