#pragma once

#include "tune/search/wf-trials.h"

/* The replays of the launches in one scope. Only one of them has the GPU at a time, and each is
 * prepared when it is first needed. */

typedef struct
{
  WfTrials trials;
  WfScopedLaunch *launch;
  gboolean is_searched; /* It takes enough of the time for the edit to be chosen by it. */
  gboolean is_prepared; /* wf_baseline_establish() has run. */

  char *folder, *work_folder;
} WfReplay;

typedef struct
{
  WfScope *scope;
  GPtrArray *all; /* Of WfReplay, with most time first. */
  WfReplay *active;
  gint64 deadline_us;
} WfReplays;

void wf_replay_free (WfReplay *self);

/* Gives the GPU to @replay. Returns whether it can be replayed. */
gboolean wf_replays_switch (WfReplays *self, WfReplay *replay);

/* Whether it has a baseline, and so its tuning has an original. */
static inline gboolean
wf_replay_has_baseline (const WfReplay *self)
{
  return self->is_prepared && self->launch->is_replayed;
}

/* The time of its configuration in the program. */
static inline double
wf_replay_get_weight (const WfReplay *self)
{
  return (double)MAX (self->trials.space.launch->timing.time_ns, 1);
}
