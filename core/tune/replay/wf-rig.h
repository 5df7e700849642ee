#pragma once

#include "base/wf-progress.h"
#include "tune/replay/wf-orders.h"

/* The tuner's connection to its replayer process. If a variant crashes or hangs that process, the
 * next order starts a new one, and first repeats the orders that prepared the old one. */
typedef struct WfRig WfRig;

/* @command must run wf_replayer_serve() on its stdin. Any order is abandoned once @deadline_us
 * passes, on the monotonic clock, or @progress is cancelled. */
WfRig *wf_rig_new (const char *const *command, gint64 deadline_us, const WfProgress *progress);
void wf_rig_free (WfRig *self);

/* Ends the replayer, to free the GPU. The next order starts another. */
void wf_rig_rest (WfRig *self);

/* Sends @order, and waits for its answer. After @limit_us, the result is WF_VARIANT_TIMED_OUT. */
WfAnswer wf_rig_ask (WfRig *self, const WfOrder *order, gint64 limit_us);

/* Whether it can take no more orders: it is out of time, cancelled, or could not be prepared again.
 * The last answer then says nothing about its variant. */
gboolean wf_rig_has_stopped (const WfRig *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfRig, wf_rig_free)
