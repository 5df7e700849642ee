#pragma once

#include "widgets/wf-pane.h"

/* The current kernel's source, at the lines that spill. */
#define WF_TYPE_SOURCE_PAGE (wf_source_page_get_type ())
G_DECLARE_FINAL_TYPE (WfSourcePage, wf_source_page, WF, SOURCE_PAGE, WfPane)
