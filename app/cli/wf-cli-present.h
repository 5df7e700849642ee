#pragma once

#include "wf-cli.h"

#include "trace/wf-recording.h"

/* Saving and showing what `trace` and `tune` found. */

/* How a command presents the results of its run. */
typedef struct
{
  /* Reads and checks what the run needs, or is NULL. Ranks that only run the program skip it. */
  gboolean (*prepare) (WfCli *cli, GError **error);

  /* Appends what is shown on stderr. */
  void (*show) (GString *out, const WfCli *cli, const WfTrace *trace, const WfReport *report,
                WfFormat format);

  /* For WF_FORMAT_PATCH: writes the file. */
  gboolean (*save_patch) (const WfCli *cli, const WfTrace *trace, GError **error);
} WfPresenter;

/* The table goes to stderr, so that it cannot mix with the program's own output. */
WfExit wf_cli_present (const WfCli *cli, const WfTrace *trace, const WfPresenter *presenter,
                       GError **error);

/* A rank may leave the GPU to the others, which @absence says. That is no failure, for which a
 * launcher would end the job, and its file shows that it is not missing. */
WfExit wf_cli_present_idle_rank (const WfCli *cli, const WfTrace *trace, const GError *absence,
                                 GError **error);

/* Call this often while a rank runs. Now and then it saves the trace so far, because a launcher
 * kills the other ranks, often without warning, when one of them ends. */
void wf_cli_save_unfinished (const WfCli *cli, WfRecording *recording);
