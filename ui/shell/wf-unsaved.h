#pragma once

#include "shell/wf-shell.h"

/* What a window would lose by discarding some kinds of work: what is unsaved, and what is still
 * being measured. */

/* Shows a dialog that activates "win.save" or "win.discard" with @then, and returns it. Returns
 * NULL if nothing would be lost. */
GtkWindow *wf_unsaved_ask (const WfShell *shell, WfWork discarded, const char *then);

/* Stops what is being measured, which then leaves its results in the document. */
void wf_unsaved_stop (const WfShell *shell, WfWork discarded);

/* Stops it, and keeps nothing more of it. */
void wf_unsaved_drop (const WfShell *shell, WfWork discarded);

/* Whether more results are on their way to the document. */
gboolean wf_unsaved_is_pending (const WfShell *shell, WfWork discarded);
