#pragma once

#include "shell/wf-window.h"

/* Adds the actions that write kernels, charts and measurements to a file or the clipboard. */
void wf_export_actions_add (WfWindow *window);

/* Tells the user how the writing of @path went; TRUE if there was no @error. */
gboolean wf_exporter_report (WfWindow *window, const char *path, const GError *error);
