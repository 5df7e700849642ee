#pragma once

#include "tune/source/wf-host-copies.h"
#include "tune/source/wf-output-check.h"
#include "tune/source/wf-program-runner.h"
#include "tune/source/wf-source-variant.h"

/* Checks that a run of the program ends, launches, copies back, prints and writes what the
 * original does. */
typedef struct
{
  WfProgramRunner *runner;
  const WfWorktree *worktree; /* The original's. */
  const WfProgramRun *original;
  WfCopyTolerance tolerance;
  guint64 copied_bytes; /* By the original. */
  WfOutputCheck *output;
  guint n_rechecks;
} WfRunCheck;

/* Runs the @original again in its @worktree, to learn how its results vary. Returns why no variant
 * can be judged by it, or NULL. It sets @error if a run fails. */
char *wf_run_check_init (WfRunCheck *self, WfProgramRunner *runner, const WfWorktree *worktree,
                         const WfProgramRun *original, GError **error);
void wf_run_check_clear (WfRunCheck *self);

/* Whether @run, which is the latest in @worktree, passes. If not, @variant gets the reason. If
 * @out_is_aligned is set to TRUE, the run's kernels have been put in the order of the original's,
 * and so their times can be compared.
 */
gboolean wf_run_check_compare (WfRunCheck *self, const WfWorktree *worktree, WfProgramRun *run,
                               WfSourceVariant *variant, gboolean *out_is_aligned);
