#pragma once

#include "shell/wf-shell.h"

/* The actions that load kernels into a window: Open, paste, drop, recent files and examples. */
typedef struct WfOpenActions WfOpenActions;

WfOpenActions *wf_open_actions_new (WfShell *shell);
void wf_open_actions_free (WfOpenActions *self);

/* Sets the compiler flags and encoding for files that are opened from now on. */
void wf_open_actions_set_reading (WfOpenActions *self, WfReading reading);

void wf_open_actions_open (WfOpenActions *self, const char *const *paths);
