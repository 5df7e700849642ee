#pragma once

#include "tune/wf-tune-job.h"

/* Tunes the source of the project that the options of @job build. The @recording's trace gets the
 * launches of the original, and its `source_tuning`. */
gboolean wf_source_tuner_run (WfTuneJob *job, WfRecording *recording, GError **error);
