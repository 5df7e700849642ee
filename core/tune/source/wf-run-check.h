#pragma once

#include "tune/source/wf-host-copies.h"
#include "tune/source/wf-program-runner.h"
#include "tune/source/wf-source-variant.h"

/* Checks that a run of the program ends, launches, copies back and prints what the original does.
 */
typedef struct
{
  const WfProgramRun *original;
  WfCopyTolerance tolerance;
  guint64 copied_bytes; /* By the original. */
  char *words;          /* What it prints, without the numbers; NULL if that varies. */
} WfRunCheck;

/* Runs the @original again in its @worktree, to learn how its results vary. Returns why no variant
 * can be judged by it, or NULL. It sets @error if a run fails. */
char *wf_run_check_init (WfRunCheck *self, WfProgramRunner *runner, const WfWorktree *worktree,
                         const WfProgramRun *original, GError **error);
void wf_run_check_clear (WfRunCheck *self);

/* Whether @run passes. If not, @variant gets the reason. If @out_is_aligned is set to TRUE, the
 * run's kernels have been put in the order of the original's, and so their times can be compared.
 */
gboolean wf_run_check_compare (const WfRunCheck *self, WfProgramRun *run, WfSourceVariant *variant,
                               gboolean *out_is_aligned);
