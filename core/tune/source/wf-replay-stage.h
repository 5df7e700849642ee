#pragma once

#include "tune/source/wf-patch-confirmation.h"
#include "tune/source/wf-project-copy.h"

#define WF_MAX_REPLAYED_CHANGES 10

/* Its builds, and its runs: two for the replay, and two for each change. */
#define WF_REPLAY_STAGE_BUILDS (1 + WF_MAX_REPLAYED_CHANGES)
#define WF_REPLAY_STAGE_RUNS (2 + 2 * WF_MAX_REPLAYED_CHANGES)

/* Looks for blocks, grids and register caps in the build with the best constants. A replay tries
 * many of those in the time of one build. */
typedef struct
{
  const WfProjectCopy *copy;
  WfVariantTrials *trials;
  const GPtrArray *kernels; /* The original's WfLaunches that are tuned. */
  GPtrArray *variants;      /* It gets those that are built, and must free them. */
  WfSourceTuning *out;      /* Its kernels get notes. */
  gint64 end_us;
} WfReplayStage;

/* Adds a WfPatchChange to @changes for each gain in the replay of @best. One that does not gain
 * once it is built has a reason. Returns the launches that were replayed, or NULL. */
WfLaunchList *wf_replay_stage_run (const WfReplayStage *self, WfSourceVariant *best,
                                   GArray *changes);

/* Gives the launches of the @original program the tunings that also hold for them: those of the
 * kernels that the constants left as they were, unless their edit was dropped from the @changes. */
void wf_replay_stage_keep_tunings (WfLaunchList *replayed, const GArray *changes,
                                   WfLaunchList *original);
