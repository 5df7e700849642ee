#pragma once

#include "shell/wf-save-actions.h"

/* The ways into a window: Open, paste, drop, recent files and examples. */
typedef struct WfOpenActions WfOpenActions;

/* It keeps @recent_menu in step with the settings. */
WfOpenActions *wf_open_actions_new (WfWindow *window, WfSaveActions *keeper, WfSettings *settings,
                                    GMenu *recent_menu);
void wf_open_actions_free (WfOpenActions *self);

/* For the source files opened from now on. @flags may be NULL. */
void wf_open_actions_set_compiler_flags (WfOpenActions *self, const char *const *flags);

void wf_open_actions_open (WfOpenActions *self, const char *const *paths);
