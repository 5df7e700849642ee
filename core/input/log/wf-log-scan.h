#pragma once

#include "input/log/wf-log-statement.h"
#include "input/wf-reader.h"

/* Finds the statements in a cleaned log, and returns an array of them. Fails only if cancelled or
 * beyond a limit. */
GArray *wf_log_scan (WfReader *reader, const char *text, GError **error);
