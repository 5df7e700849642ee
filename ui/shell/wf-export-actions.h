#pragma once

#include "shell/wf-shell.h"

/* Adds the actions that write kernels, charts and measurements to a file or the clipboard. */
void wf_export_actions_add (WfShell *shell);
