#pragma once

#include "input/wf-reader.h"
#include "wf-csv.h"

/* A table with the launch fields as columns: one that a user wrote, or an export of ours. */
gboolean wf_launch_csv_is_header (const WfCsv *csv);
gboolean wf_launch_csv_read (WfReader *reader, WfCsv *csv, GError **error);
