#pragma once

#include "jobs/wf-program-job.h"

#include <adwaita.h>

/* A bar with the status and output of the program that is running, or whose run is shown. */
#define WF_TYPE_RUN_BAR (wf_run_bar_get_type ())
G_DECLARE_FINAL_TYPE (WfRunBar, wf_run_bar, WF, RUN_BAR, AdwBin)

WfRunBar *wf_run_bar_new (WfRunner *runner);
void wf_run_bar_toggle_output (WfRunBar *self);
