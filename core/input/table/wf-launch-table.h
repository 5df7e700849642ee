#pragma once

#include "base/wf-csv.h"
#include "input/wf-reader.h"

/* A table with the launch fields as columns: one that a user wrote, or an export of ours. */
gboolean wf_launch_table_is_header (const WfCsv *csv);
gboolean wf_launch_table_read (WfReader *reader, WfCsv *csv, GError **error);
