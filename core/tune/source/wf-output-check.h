#pragma once

#include "tune/source/wf-program-run.h"
#include "tune/source/wf-worktree.h"

/* Compares what a variant of the program prints, and the files that it writes in its copy of the
 * project, with the original's. Only what stays the same in all runs of the original is compared.
 */
typedef struct WfOutputCheck WfOutputCheck;

/* @run is the latest run in the @original worktree. */
WfOutputCheck *wf_output_check_new (const WfWorktree *original, const WfProgramRun *run);
void wf_output_check_free (WfOutputCheck *self);

/* Leaves out from now on whatever differs in @run, which is the latest in the @original worktree.
 */
void wf_output_check_learn (const WfOutputCheck *self, const WfWorktree *original,
                            const WfProgramRun *run);

/* Returns how @run, which is the latest in @worktree, differs from the original; or NULL. Unless
 * @is_exact, only printed words are compared, and no numbers or files. */
char *wf_output_check_compare (const WfOutputCheck *self, const WfWorktree *worktree,
                               const WfProgramRun *run, gboolean is_exact);
