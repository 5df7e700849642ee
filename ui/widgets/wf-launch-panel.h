#pragma once

#include "widgets/wf-pane.h"

/* The current kernel's inputs, and the blocks that each resource allows. */
#define WF_TYPE_LAUNCH_PANEL (wf_launch_panel_get_type ())
G_DECLARE_FINAL_TYPE (WfLaunchPanel, wf_launch_panel, WF, LAUNCH_PANEL, WfPane)
