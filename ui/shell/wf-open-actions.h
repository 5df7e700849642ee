#pragma once

#include "shell/wf-save-actions.h"

/* The ways into a window: Open, paste, drop, recent files and examples. */
typedef struct WfOpenActions WfOpenActions;

WfOpenActions *wf_open_actions_new (WfShell *shell, WfSaveActions *saving);
void wf_open_actions_free (WfOpenActions *self);

/* For the source files opened from now on. @flags may be NULL. */
void wf_open_actions_set_compiler_flags (WfOpenActions *self, const char *const *flags);

void wf_open_actions_open (WfOpenActions *self, const char *const *paths);
