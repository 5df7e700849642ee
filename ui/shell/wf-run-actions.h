#pragma once

#include "shell/wf-shell.h"

/* Running and tuning the user's program. */
void wf_run_actions_add (WfShell *shell);
