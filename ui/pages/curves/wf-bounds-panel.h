#pragma once

#include "widgets/wf-pane.h"

/* For a kernel that came from source: recompiles it under launch bounds, and draws what each
 * costs in spills. It is empty for any other kernel. */
#define WF_TYPE_BOUNDS_PANEL (wf_bounds_panel_get_type ())
G_DECLARE_FINAL_TYPE (WfBoundsPanel, wf_bounds_panel, WF, BOUNDS_PANEL, WfPane)
