#pragma once

#include "shell/wf-window.h"
#include "state/wf-workspace.h"

/* Saves the workspace, and asks before anything would lose unsaved what-ifs. */
typedef struct WfKeeper WfKeeper;

WfKeeper *wf_keeper_new (WfWindow *window, WfSettings *settings);
void wf_keeper_free (WfKeeper *self);

/* Takes @workspace, which was read from @path, or pasted if that is NULL. */
void wf_keeper_open (WfKeeper *self, WfWorkspace *workspace, const char *path);

void wf_keeper_close (WfKeeper *self);
