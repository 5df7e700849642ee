#pragma once

#include "widgets/wf-pane.h"

/* The current kernel on every architecture, and the table of their limits. */
#define WF_TYPE_ARCHS_PAGE (wf_archs_page_get_type ())
G_DECLARE_FINAL_TYPE (WfArchsPage, wf_archs_page, WF, ARCHS_PAGE, WfPane)
