#pragma once

#include "tune/source/wf-program-runner.h"
#include "tune/source/wf-source-variant.h"

/* Checks that the kernels which a variant reaches write what the original's do, and do as much
 * work. Equal results do not show that: memory may still hold an earlier launch's answer. */
typedef struct WfWorkAudit WfWorkAudit;

/* It borrows the @original run and its @worktree. @has_copies says whether the program copies back
 * anything that is compared. */
WfWorkAudit *wf_work_audit_new (WfProgramRunner *runner, const WfWorktree *worktree,
                                const WfProgramRun *original, gboolean has_copies);
void wf_work_audit_free (WfWorkAudit *self);

/* Whether @variant, which is built in @worktree and was judged against @base, passes. It captures
 * a launch of those kernels in one more run, and the original's once. */
gboolean wf_work_audit_check (WfWorkAudit *self, WfSourceVariant *variant,
                              const WfSourceVariant *base, const WfWorktree *worktree);
