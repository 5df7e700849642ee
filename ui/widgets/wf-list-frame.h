#pragma once

#include "document/wf-listing.h"

#include <adwaita.h>

/* What stands around a view of a listing: the search and the menu of orders above it, and the count
 * of kernels and warnings below. */
#define WF_TYPE_LIST_FRAME (wf_list_frame_get_type ())
G_DECLARE_FINAL_TYPE (WfListFrame, wf_list_frame, WF, LIST_FRAME, AdwBin)

WfListFrame *wf_list_frame_new (WfListing *listing, GtkWidget *view, GMenuModel *sort_menu);

/* Puts another @control beside the search. */
void wf_list_frame_add_control (WfListFrame *self, GtkWidget *control);

void wf_list_frame_focus_search (WfListFrame *self);
