#pragma once

#include "document/wf-item.h"

/* A GListModel with a WfItem for each kernel of a report. It is an array and not a GListStore,
 * because a sorted view asks for its items in random order, at every keystroke of a search. */
#define WF_TYPE_ITEM_LIST (wf_item_list_get_type ())
G_DECLARE_FINAL_TYPE (WfItemList, wf_item_list, WF, ITEM_LIST, GObject)

/* Makes it hold the kernels of @report, as wf_item_set_kernel() does for one. A kernel that is
 * still in its place keeps its item, so a view keeps its selection and its scroll position. */
void wf_item_list_update (WfItemList *self, WfReport *report, const GArray *changes);

/* Lends the items, until the next update. */
const GPtrArray *wf_item_list_get_items (const WfItemList *self);
