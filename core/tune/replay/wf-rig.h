#pragma once

#include "base/wf-progress.h"
#include "tune/replay/wf-orders.h"

/* The tuner's end of the process that replays. When a variant ends that process, or hangs it, the
 * next order starts another, and prepares it as the first was. */
typedef struct WfRig WfRig;

/* @command runs wf_replayer_serve() on its stdin. No order outlasts @deadline_us, on the monotonic
 * clock, or the cancelling of @progress. */
WfRig *wf_rig_new (const char *const *command, gint64 deadline_us, const WfProgress *progress);
void wf_rig_free (WfRig *self);

/* An order that takes longer than @limit_us has timed out. */
WfAnswer wf_rig_ask (WfRig *self, const WfOrder *order, gint64 limit_us);

/* Whether it can take no more orders: it is out of time, cancelled, or could not be prepared again.
 * The last answer then says nothing about its variant. */
gboolean wf_rig_has_stopped (const WfRig *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfRig, wf_rig_free)
