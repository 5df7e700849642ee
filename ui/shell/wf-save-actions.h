#pragma once

#include "document/wf-workspace.h"
#include "shell/wf-shell.h"

/* Saves the workspace, and asks before anything would lose unsaved work. */

WfSaveActions *wf_save_actions_new (WfShell *shell);
void wf_save_actions_free (WfSaveActions *self);

/* Something that the user asked for, and that may discard work. Embed it as the first member of a
 * struct from g_new0(). */
typedef struct WfIntent WfIntent;

struct WfIntent
{
  WfWork discards;
  void (*take) (WfIntent *intent);
  void (*clear) (WfIntent *intent); /* Frees the members. It may be NULL. */
};

/* Owns @intent from now on. It is taken at once if nothing would be lost, and otherwise once the
 * user has saved that or let it go. */
void wf_save_actions_ask (WfSaveActions *self, WfIntent *intent);

/* Shows and frees @workspace, without asking. It was read from @path, or pasted if that is NULL. */
void wf_save_actions_open (WfSaveActions *self, WfWorkspace *workspace, const char *path);

void wf_save_actions_close (WfSaveActions *self);
