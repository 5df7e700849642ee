#pragma once

#include "advice/wf-diff.h"
#include "document/wf-what-if.h"

#include <glib-object.h>

/* One row of a report as the window holds it: with its what-if, and what the last rebuild did to
 * it. It keeps its kernel alive, and emits "changed" when the what-if changes. */
#define WF_TYPE_ITEM (wf_item_get_type ())
G_DECLARE_FINAL_TYPE (WfItem, wf_item, WF, ITEM, GObject)

/* @change may be NULL. */
WfItem *wf_item_new (const WfReport *report, guint index, const WfChange *change);

/* Its place in the report. */
guint wf_item_get_index (const WfItem *self);

/* The row with the what-if, which lasts until that changes; and the row as it was read. */
const WfRow *wf_item_get_row (const WfItem *self);
const WfRow *wf_item_get_real_row (const WfItem *self);

void wf_item_set_what_if (WfItem *self, const WfWhatIf *what_if, const WfCatalog *catalog,
                          WfTarget target);

/* Bit 1 << field for each field that the what-if changes. */
guint wf_item_get_changed_fields (const WfItem *self);

const char *wf_item_get_short_name (WfItem *self);

WfChangeKind wf_item_get_change (const WfItem *self);

/* "registers 64 → 72"; NULL or empty if there is nothing to tell. */
const char *wf_item_get_change_text (const WfItem *self);
