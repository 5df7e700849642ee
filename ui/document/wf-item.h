#pragma once

#include "advice/wf-diff.h"
#include "document/wf-what-if.h"

#include <gio/gio.h>

/* One kernel of a report as the window holds it: with the launch on show, the what-ifs on its
 * launches, and what the last rebuild did to it. It notifies "row" when any of that changes. */
#define WF_TYPE_ITEM (wf_item_get_type ())
G_DECLARE_FINAL_TYPE (WfItem, wf_item, WF, ITEM, GObject)

/* Makes it stand for the kernel at @index of @report, without what-ifs. A new item needs this
 * first.
 * @changes has a WfChange for each row of the report, or is NULL. */
void wf_item_set_kernel (WfItem *self, WfReport *report, guint index, const GArray *changes);

/* The kernel as it was read, and its place in the report. */
const WfKernel *wf_item_get_kernel (const WfItem *self);
guint wf_item_get_index (const WfItem *self);

/* The launch on show, as an index into the kernel's rows. */
guint wf_item_get_launch (const WfItem *self);
void wf_item_set_launch (WfItem *self, guint launch);

/* That launch's row with its what-if, which lasts until "row" is notified; and as it was read. */
const WfRow *wf_item_get_row (const WfItem *self);
const WfRow *wf_item_get_real_row (const WfItem *self);

/* The fields that its what-if changes. */
WfFields wf_item_get_changed_fields (const WfItem *self);

/* Whether any of the launches has a what-if. */
gboolean wf_item_has_what_if (const WfItem *self);

/* @real is one of the kernel's rows. @target is the one that the report was asked for. */
void wf_item_set_what_if (WfItem *self, const WfRow *real, const WfWhatIf *what_if,
                          WfTarget target);

/* The use on show with one of its main inputs moved, and its block size held where it is. */
WfUse wf_item_get_moved_use (const WfItem *self, WfAxis axis, int value);

/* The kernel's builds (WfUse), the one on show first. The what-if's launch is laid over all of
 * them, and its compiled figures only over the first. */
GArray *wf_item_dup_builds (const WfItem *self);

/* The rows (const WfRow *) of all the launches of @items (WfItem), with their what-ifs and in the
 * order of the inputs. There must be at least one item. */
GPtrArray *wf_items_dup_rows (const GPtrArray *items);

const char *wf_item_get_short_name (const WfItem *self);

WfChangeKind wf_item_get_change (const WfItem *self);

/* "registers 64 → 72"; NULL or empty if there is nothing to tell. */
const char *wf_item_get_change_text (const WfItem *self);
