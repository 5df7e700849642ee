#pragma once

#include "tune/source/wf-program-run.h"
#include "tune/source/wf-worktree.h"
#include "tune/wf-tune-job.h"

#define WF_MAX_RUNS 240

/* Runs the user's program in the copies of their project, one run at a time. */
typedef struct
{
  WfTuneJob *job;
  WfRecording *recording; /* The user's own, which gets the first run. */
  const char *folder;     /* For temporary files. */
  gint64 end_us;

  guint n_runs;
  gint64 first_us, usual_us; /* How long the original took at first, and at best. */
} WfProgramRunner;

/* The first run shows the program's output, and must outlive the others. A run captures the @wanted
 * launches, unless that is NULL. It fails if the program cannot be started, if the time or the runs
 * are used up, and if it is cancelled. */
WfProgramRun *wf_program_runner_run (WfProgramRunner *self, const WfWorktree *worktree,
                                     GArray *wanted, GError **error);

/* Runs it once more, and tunes the kernels with these @names by replay. Returns all the launches of
 * that run, or NULL. */
WfLaunchList *wf_program_runner_tune (WfProgramRunner *self, const WfWorktree *worktree,
                                      GStrv names, gint64 budget_us);
