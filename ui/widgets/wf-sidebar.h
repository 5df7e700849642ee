#pragma once

#include "widgets/wf-pane.h"

/* The list of kernels, to search, sort and select from; before anything is loaded, a welcome. */
#define WF_TYPE_SIDEBAR (wf_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (WfSidebar, wf_sidebar, WF, SIDEBAR, WfPane)

void wf_sidebar_focus_search (WfSidebar *self);

/* Makes the kernel @offset rows away the current one. */
void wf_sidebar_step (WfSidebar *self, int offset);

/* The selected WfItems, lent; the current one if no row is selected. */
GPtrArray *wf_sidebar_dup_selection (WfSidebar *self);
