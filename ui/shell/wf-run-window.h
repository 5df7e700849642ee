#pragma once

#include "document/wf-settings.h"
#include "jobs/wf-program-job.h"

#include <adwaita.h>

/* Asks which program to run, starting from @program or else the most recent one. It answers by
 * activating "win.start" of its parent, with the @task and the program's parts ("(uas)"). */
#define WF_TYPE_RUN_WINDOW (wf_run_window_get_type ())
G_DECLARE_FINAL_TYPE (WfRunWindow, wf_run_window, WF, RUN_WINDOW, AdwWindow)

GtkWindow *wf_run_window_new (GtkWindow *parent, const WfSettings *settings,
                              const WfProgram *program, WfTask task);
