#pragma once

#include "document/wf-workspace.h"
#include "shell/wf-shell.h"

/* Saves the workspace, and asks before anything would lose unsaved what-ifs. */
typedef struct WfSaveActions WfSaveActions;

WfSaveActions *wf_save_actions_new (WfShell *shell);
void wf_save_actions_free (WfSaveActions *self);

/* Takes @workspace, which was read from @path, or pasted if that is NULL. */
void wf_save_actions_open (WfSaveActions *self, WfWorkspace *workspace, const char *path);

void wf_save_actions_close (WfSaveActions *self);
