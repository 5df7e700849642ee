#pragma once

#include "document/wf-item.h"

#include <gtk/gtk.h>

/* Passes the WfItems whose name or architecture has every word of a query, in any case. */
#define WF_TYPE_ITEM_FILTER (wf_item_filter_get_type ())
G_DECLARE_FINAL_TYPE (WfItemFilter, wf_item_filter, WF, ITEM_FILTER, GtkFilter)

/* Searches the kernels of @report, which must be the one that the items are of. */
void wf_item_filter_search (WfItemFilter *self, WfReport *report, const char *query);
