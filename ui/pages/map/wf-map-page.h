#pragma once

#include "widgets/wf-pane.h"

/* A heat map of block size against registers or shared memory. */
#define WF_TYPE_MAP_PAGE (wf_map_page_get_type ())
G_DECLARE_FINAL_TYPE (WfMapPage, wf_map_page, WF, MAP_PAGE, WfPane)
