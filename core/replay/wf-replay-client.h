#pragma once

#include "base/wf-progress.h"
#include "replay/wf-replay-protocol.h"

/* The tuner's connection to its replayer process. If a variant crashes or hangs that process, the
 * next request starts a new one, and first repeats the requests that prepared the old one. */
typedef struct WfReplayClient WfReplayClient;

/* @command must run wf_replayer_serve() on its stdin. Any request is abandoned once @deadline_us
 * passes, on the monotonic clock, or @progress is cancelled. */
WfReplayClient *wf_replay_client_new (const char *const *command, gint64 deadline_us,
                                      const WfProgress *progress);
void wf_replay_client_free (WfReplayClient *self);

/* Ends the replayer, to free the GPU. The next request starts another. */
void wf_replay_client_disconnect (WfReplayClient *self);

/* Sends @request, and waits for its reply. After @limit_us, the result is WF_VARIANT_TIMED_OUT. */
WfReplayReply wf_replay_client_send (WfReplayClient *self, const WfReplayRequest *request,
                                     gint64 limit_us);

/* Whether it can take no more requests: it is out of time, cancelled, or could not be prepared
 * again. The last reply then says nothing about its variant. */
gboolean wf_replay_client_has_stopped (const WfReplayClient *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReplayClient, wf_replay_client_free)
