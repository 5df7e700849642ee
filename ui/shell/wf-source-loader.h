#pragma once

#include "shell/wf-shell.h"

/* Reads a source off the main loop and puts it in the window. From then on it watches the
 * document's files, and reads them again when they change. */
typedef struct WfSourceLoader WfSourceLoader;

WfSourceLoader *wf_source_loader_new (WfShell *shell);
void wf_source_loader_free (WfSourceLoader *self);

/* If @source cannot be read, the window says why and keeps what it has. */
void wf_source_loader_load (WfSourceLoader *self, WfSource *source);

/* The source that was last asked for, if it could not be read; otherwise NULL. */
const WfSource *wf_source_loader_get_refused (const WfSourceLoader *self);
