#pragma once

#include "capture/wf-capture.h"
#include "tune/source/wf-program-run.h"
#include "tune/wf-tuner.h"

/* What one captured launch did: the memory before and after it and, from an instrumented replay,
 * the bytes that it touched and the operations that it executed. */
typedef struct
{
  WfCapture *capture;
  WfFloats floats;
  gboolean was_replayed, is_stray;
  guint64 operations;
  GBytes *footprint; /* As WF_FOOTPRINT_FILE has it; NULL unless it shows every access. */
} WfLaunchSurvey;

/* For the @wanted launch of @kernel, whose run must outlive it. NULL if it was not captured. */
WfLaunchSurvey *wf_launch_survey_new (const WfWantedLaunch *wanted, const WfRunKernel *kernel,
                                      const WfTuner *tuner, gint64 end_us);
void wf_launch_survey_free (WfLaunchSurvey *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfLaunchSurvey, wf_launch_survey_free)
