#pragma once

#include "document/wf-evaluation.h"
#include "document/wf-what-if.h"

/* The window's state for one kernel of an evaluation: which launch is shown, and the what-ifs on
 * its launches. */
typedef struct
{
  const WfEvaluation *evaluation;
  guint index;        /* The kernel's place in the report. */
  guint launch;       /* The one on show, as an index into the kernel's rows. */
  GHashTable *trials; /* Private: the rows with a what-if, by real row. */
} WfItem;

/* @evaluation must outlive the item. */
WfItem *wf_item_new (const WfEvaluation *evaluation, guint index);
void wf_item_free (WfItem *self);

/* The kernel as it was read. */
const WfKernel *wf_item_get_kernel (const WfItem *self);

/* The row of the shown launch. The first getter applies its what-if, and its result is valid until
 * the next what-if is set. The second gives the row as it was read. */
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

/* A copy of the shown launch with its value on @axis changed. If the block size was not stated, it
 * is fixed at its present value. */
WfLaunch wf_item_get_moved_launch (const WfItem *self, WfAxis axis, int value);

/* The kernel's builds (WfLaunch), starting with the one that is shown. A what-if's launch settings
 * apply to all of them, but its compiled figures, such as registers, apply only to the first. */
GArray *wf_item_dup_builds (const WfItem *self);

const char *wf_item_get_short_name (const WfItem *self);

/* How the kernel changed since the baseline, or NULL if there is nothing to report. */
const WfKernelChange *wf_item_get_change (const WfItem *self);
