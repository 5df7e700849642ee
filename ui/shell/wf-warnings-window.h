#pragma once

#include "document/wf-document.h"

#include <adwaita.h>

/* The warnings of a load, and under them the input at the line that the selected one is about. */
#define WF_TYPE_WARNINGS_WINDOW (wf_warnings_window_get_type ())
G_DECLARE_FINAL_TYPE (WfWarningsWindow, wf_warnings_window, WF, WARNINGS_WINDOW, AdwWindow)

/* @document must have a source. The window keeps the warnings as they are now. */
GtkWindow *wf_warnings_window_new (GtkWindow *parent, const WfDocument *document);
