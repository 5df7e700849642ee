#pragma once

#include "document/wf-judgement.h"
#include "document/wf-what-if.h"

#include <gio/gio.h>

/* One kernel of a judgement, with the launch on show and the what-ifs on its launches. */
#define WF_TYPE_ITEM (wf_item_get_type ())
G_DECLARE_FINAL_TYPE (WfItem, wf_item, WF, ITEM, GObject)

WfItem *wf_item_new (WfJudgement *judgement, guint index);

/* The kernel as it was read, and its place in the report. */
const WfKernel *wf_item_get_kernel (const WfItem *self);
guint wf_item_get_index (const WfItem *self);

/* The launch on show, as an index into the kernel's rows. */
guint wf_item_get_launch (const WfItem *self);
void wf_item_set_launch (WfItem *self, guint launch);

/* That launch's row with its what-if, which lasts until the next what-if; and as it was read. */
const WfRow *wf_item_get_row (const WfItem *self);
const WfRow *wf_item_get_real_row (const WfItem *self);

/* Any of the kernel's rows, with its what-if. */
const WfRow *wf_item_get_tried_row (const WfItem *self, const WfRow *real);

/* The fields that its what-if changes. */
WfFields wf_item_get_changed_fields (const WfItem *self);

/* Whether any of the launches has a what-if. */
gboolean wf_item_has_what_if (const WfItem *self);

/* @real is one of the kernel's rows. */
void wf_item_set_what_if (WfItem *self, const WfRow *real, const WfWhatIf *what_if);

/* The use on show with one of its main inputs moved, and its block size held where it is. */
WfUse wf_item_get_moved_use (const WfItem *self, WfAxis axis, int value);

/* The kernel's builds (WfUse), the one on show first. The what-if's launch is laid over all of
 * them, and its compiled figures only over the first. */
GArray *wf_item_dup_builds (const WfItem *self);

const char *wf_item_get_short_name (const WfItem *self);

/* NULL if there is none. */
const WfNews *wf_item_get_news (const WfItem *self);
