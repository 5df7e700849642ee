#include "tune/search/wf-replays.h"

#include "tune/search/wf-baseline.h"

void
wf_replay_free (WfReplay *self)
{
  wf_trials_clear (&self->trials);
  g_free (self->folder);
  g_free (self->work_folder);
  g_free (self);
}

gboolean
wf_replays_switch (WfReplays *self, WfReplay *replay)
{
  if (!replay->launch->is_replayed)
    return FALSE;
  if (self->active != NULL && self->active != replay)
    wf_replay_client_disconnect (self->active->trials.client);
  self->active = replay;
  if (!replay->is_prepared)
    replay->launch->is_replayed = wf_baseline_establish (&replay->trials);
  replay->is_prepared = TRUE;
  return replay->launch->is_replayed;
}
