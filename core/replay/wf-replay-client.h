#pragma once

#include "base/wf-progress.h"
#include "kernel/wf-launch.h"
#include "replay/wf-replay-protocol.h"

/* The tuner's connection to its replayer process. If a variant crashes or hangs that process, the
 * next request starts a new one, and first repeats the requests that prepared the old one. */
typedef struct WfReplayClient WfReplayClient;

/* @command must run wf_replayer_serve() on its stdin. Any request is abandoned once @deadline_us
 * passes, on the monotonic clock, or @progress is cancelled. */
WfReplayClient *wf_replay_client_new (const char *const *command, gint64 deadline_us,
                                      WfProgress *progress);
void wf_replay_client_free (WfReplayClient *self);

/* Ends the replayer, to free the GPU. The next request starts another. */
void wf_replay_client_disconnect (WfReplayClient *self);

/* Sends @request, and waits for its reply. After @limit_us, the result is WF_VARIANT_TIMED_OUT. */
WfReplayReply wf_replay_client_send (WfReplayClient *self, const WfReplayRequest *request,
                                     gint64 limit_us);

/* The same for a request whose code is @ptx, for the kernel of @launch. It is saved in @folder. The
 * driver cannot compile PTX from a newer toolkit, so then it gets what ptxas makes of it. */
WfReplayReply wf_replay_client_send_ptx (WfReplayClient *self, WfReplayRequest request,
                                         const WfLaunch *launch, const char *ptx,
                                         const char *folder, gint64 limit_us);

/* Time limits assume that memory is read from disk, or compared on the host, at least this fast. */
#define WF_REPLAY_BYTES_PER_US 20

/* The limit for a request that opens a capture or records a footprint. */
gint64 wf_replay_get_recording_limit_us (gint64 launch_ns, guint64 memory_bytes);

/* Whether it can take no more requests: it is out of time, cancelled, or could not be prepared
 * again. The last reply then says nothing about its variant. */
gboolean wf_replay_client_has_stopped (const WfReplayClient *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReplayClient, wf_replay_client_free)
