#pragma once

#include "shell/wf-window.h"

/* Adds the actions that involve no file, and the accelerators of all of the window's actions. */
void wf_commands_add_actions (WfWindow *window);
