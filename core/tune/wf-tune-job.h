#pragma once

#include "trace/wf-recording.h"
#include "tune/wf-tuner.h"

/* A tuning from start to end, on the machine that has the GPU. */
typedef struct
{
  WfTuner tuner;

  /* The core does not touch the driver, so the caller supplies these. The checks fail if there is
   * no driver, if it has no usable GPU, and if that GPU is shared through MPS. `record` runs and
   * traces the program. */
  gboolean (*check_driver) (GError **error);
  gboolean (*check_gpu) (GError **error);
  gboolean (*check_no_mps) (GError **error);
  gboolean (*record) (WfRecording *recording, GError **error);
  char *(*dup_library) (GError **error); /* The path of the injected library. */

  /* Tells the user of a step that failed, after which the tuning goes on. */
  void (*warn) (const char *what, const GError *cause);

  guint n_reruns; /* It counts the second runs. */
} WfTuneJob;

/* Runs the program and captures its launches, or opens the captures that were kept, and then tunes
 * them. The results are in the launches of the @recording's trace. */
gboolean wf_tune_job_run (WfTuneJob *self, WfRecording *recording, GError **error);

/* Makes the request of wf_trace_job_new() one to tune, and reads its options back. */
void wf_tune_job_add_options (json_t *job, const WfTuneOptions *options);
WfTuneOptions wf_tune_job_dup_options (WfMembers job);
