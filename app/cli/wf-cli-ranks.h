#pragma once

#include "wf-cli.h"

#include "capture/wf-tune-options.h"
#include "trace/wf-trace.h"

/* `trace` and `tune` as one process of a job that mpirun or srun started. */

/* Sets the `place` of @cli, given the text of --rank, which may be NULL. It puts the rank into the
 * paths of @cli and of @tuning, which is NULL for a trace. */
gboolean wf_cli_find_place (WfCli *cli, const char *chosen, WfTuneOptions *tuning, GError **error);

/* A bystander becomes the program of @request. This returns only if that fails. */
void wf_cli_run_plainly (const WfTraceRequest *request, GError **error);

/* Call this before a rank ends in a way for which the launcher ends the job. It gives the other
 * ranks a few seconds to save their traces. */
void wf_cli_await_peers (const WfCli *cli);
