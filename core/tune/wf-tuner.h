#pragma once

#include "capture/wf-capture-set.h"
#include "capture/wf-tune-options.h"
#include "replay/wf-replay-client.h"

/* Tunes the kernels of a capture set, one definition after the other. To pass your own data to
 * `announce`, embed this as the first member of a larger struct. */
typedef struct WfTuner WfTuner;

struct WfTuner
{
  const WfTuneOptions *options;
  const WfCatalog *catalog;
  WfProgress *progress;

  /* The command that starts a replayer, to which the kernel's name is appended. It must run
   * wf_replayer_serve() on its stdin. */
  const char *const *replay_command;

  /* Called before each kernel, when the launches hold all the results so far. */
  void (*announce) (WfTuner *self, const char *text);
};

/* Gives a tuning to each kernel of @set that the options ask for, and to the other instances that
 * its edit was timed on. It goes to the one of the @launches that took most time. Once the progress
 * is cancelled, the rest are not tuned. Whenever it reports progress, the launches hold the
 * variants so far. */
void wf_tuner_run (WfTuner *tuner, const WfCaptureSet *set, WfLaunchList *launches);

/* A client for a replayer of the kernel called @name. */
WfReplayClient *wf_tuner_new_client (const WfTuner *tuner, const char *name, gint64 deadline_us);
