#pragma once

#include "base/wf-progress.h"
#include "trace/wf-launch-stats.h"
#include "trace/wf-trace.h"

/* Warpfit's side of the spool, the folder that wf-spool-format.h describes. Freeing it removes the
 * folder. */
typedef struct WfSpool WfSpool;

WfSpool *wf_spool_new (WfProgress *progress, GError **error);
void wf_spool_free (WfSpool *self);

const char *wf_spool_get_path (const WfSpool *self);

/* Reads and deletes every batch in the spool. Launches go to @stats, and events to @trace. */
void wf_spool_drain (WfSpool *self, WfLaunchStats *stats, WfTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSpool, wf_spool_free)
