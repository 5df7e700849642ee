#pragma once

#include "document/wf-document.h"

#include <adwaita.h>

/* Every GPU and architecture, to search and to choose as the target of a document. */
#define WF_TYPE_TARGET_POPOVER (wf_target_popover_get_type ())
G_DECLARE_FINAL_TYPE (WfTargetPopover, wf_target_popover, WF, TARGET_POPOVER, GtkPopover)

/* @document must outlive the popover. */
GtkWidget *wf_target_popover_new (WfDocument *document);
