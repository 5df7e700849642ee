#pragma once

#include "shell/wf-shell.h"

/* Adds the actions that involve no file, and the accelerators of all of the window's actions. */
void wf_view_actions_add (WfShell *shell);
