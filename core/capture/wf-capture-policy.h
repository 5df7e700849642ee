#pragma once

#include "capture/wf-board.h"
#include "capture/wf-tune-options.h"
#include "trace/wf-launch-stats.h"

/* Decides which launches to capture while the program runs. Many kernels are launched only once, or
 * in one burst, so a launch is first captured on speculation. Later ones are captured if the times
 * show that a kernel is hot, and has no capture that is typical of it. */
typedef struct WfCapturePolicy WfCapturePolicy;

/* The most launch configurations that are replayed for one definition of a kernel. */
#define WF_MAX_REPLAYED_LAUNCHES 16

/* It borrows @folder and @options. */
WfCapturePolicy *wf_capture_policy_new (WfBoardFolder *folder, const WfTuneOptions *options);
void wf_capture_policy_free (WfCapturePolicy *self);

/* Call this when new times have arrived. It answers the @offer, which may be NULL. */
void wf_capture_policy_update (WfCapturePolicy *self, const WfOpenOffer *offer,
                               const WfLaunchStats *stats, WfLoadedCode *code);

/* The launch of a @configuration whose capture stands for it best, or NULL if none does. */
const WfDisturbedLaunch *wf_capture_policy_choose (const WfCapturePolicy *self,
                                                   const WfConfiguration *configuration);

/* Why that @configuration of the kernel called @name has no capture. */
WfReason wf_capture_policy_explain (const WfCapturePolicy *self, const char *name,
                                    const WfConfiguration *configuration, WfRemedy *out_remedy);
