#pragma once

#include "wf-cli-present.h"

#include "tune/wf-tune-job.h"

/* What `trace` and `tune` share. Below, @tuning is NULL for a trace. */

extern const GOptionEntry wf_program_options[];

/* Does the work on this machine, and leaves the result in the @recording's trace. A tuning tells
 * @announce of each step. */
gboolean wf_program_work (WfRecording *recording, const WfTuneOptions *tuning,
                          void (*announce) (WfTuner *tuner, const char *text), GError **error);

/* Runs the user's program here or on a host, and then saves and shows the results. */
WfExit wf_program_run (WfCli *cli, WfTuneOptions *tuning, const WfPresenter *presenter,
                       GError **error);
