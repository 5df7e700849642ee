#pragma once

#include "document/wf-listing.h"

#include <adwaita.h>

/* Every kernel in one table. */
#define WF_TYPE_KERNELS_PAGE (wf_kernels_page_get_type ())
G_DECLARE_FINAL_TYPE (WfKernelsPage, wf_kernels_page, WF, KERNELS_PAGE, AdwBin)

GtkWidget *wf_kernels_page_new (WfDocument *document);
WfListing *wf_kernels_page_get_listing (const WfKernelsPage *self);
void wf_kernels_page_focus_search (WfKernelsPage *self);
