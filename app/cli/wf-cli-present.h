#pragma once

#include "wf-cli-job.h"

/* The output of `trace` and `tune`: the file of -o, and the table on stderr. */

/* Before the program runs: settles the format, and checks that the result can be written. */
gboolean wf_program_prepare_output (WfCli *cli, const WfTraceRequest *request, GError **error);
/* Evaluates the kernels of @trace, saves and prints them, and returns the exit status of the
 * checks.
 */
WfExit wf_program_present (const WfProgramJob *self, const WfTrace *trace, GError **error);
