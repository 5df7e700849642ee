#pragma once

#include "tune/source/wf-run-check.h"
#include "tune/source/wf-work-audit.h"

#define WF_MAX_BUILDS 64

/* From one run or two, a variant must seem this much faster to be kept. */
#define WF_LEAST_STEP 1.03

/* Builds variants side by side, and runs and checks them one at a time. */
typedef struct
{
  WfProgramRunner *runner;
  WfRunCheck *check;
  WfWorkAudit *audit;
  WfWorktree *original;
  GPtrArray *worktrees; /* The others. */

  gint64 end_us;  /* No variant is started after this. */
  guint max_runs; /* Nor after this many runs. */
  guint n_builds;
  const GPtrArray *kept; /* The edits whose worktree is best not used again. */
} WfVariantTrials;

/* Whether a limit is reached, or the work was cancelled. */
gboolean wf_variant_trials_are_over (const WfVariantTrials *self);

/* Tries the @variants, and judges them against @base. With @picks_best, it audits each that would
 * save more than any before, and returns the last one that passed. Otherwise it runs each twice. */
WfSourceVariant *wf_variant_trials_run (WfVariantTrials *self, const GPtrArray *variants,
                                        const WfSourceVariant *base, gboolean picks_best);

/* A build or a program may write outside its copy of the project, as `make install` does. So this
 * builds the original again where the @variants differed from it, and runs it once more, even if
 * the time is up. Returns FALSE if what they left there may not have been replaced. */
gboolean wf_variant_trials_restore (WfVariantTrials *self, const GPtrArray *variants);

/* A worktree in which @variant is built, or NULL. */
const WfWorktree *wf_variant_trials_build (WfVariantTrials *self, WfSourceVariant *variant);
