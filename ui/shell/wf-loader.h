#pragma once

#include "shell/wf-keeper.h"

/* Reads a source off the main loop and puts it in the window. From then on it watches the
 * document's files, and reads them again when they change. */
typedef struct WfLoader WfLoader;

WfLoader *wf_loader_new (WfWindow *window, WfKeeper *keeper, WfSettings *settings);
void wf_loader_free (WfLoader *self);

/* If @source cannot be read, the window says why and keeps what it has. */
void wf_loader_load (WfLoader *self, WfSource *source);
