#pragma once

#include "project/patch/wf-source-tuning.h"
#include "tune/source/wf-variant-trials.h"

#define WF_MAX_PAIRS 15
#define WF_MAX_CONFIRMATIONS 3

/* The most runs that confirming takes: the pairs and an audit of each patch, one to recheck the
 * original's output, and the last run of the original. */
#define WF_CONFIRMING_RUNS (WF_MAX_CONFIRMATIONS * (2 * WF_MAX_PAIRS + 3) + 2)

/* One change that the search would put into the patch. */
typedef struct
{
  char *place, *text, *snippet;
  GPtrArray *edits;
  const gboolean *reaches;  /* A flag for each kernel of a run. It is borrowed. */
  const WfLaunch *replayed; /* The launch whose tuning it is; NULL for a constant. */
  char *reason;             /* Why it is left out, or NULL. */
} WfPatchChange;

/* An empty array for them. */
GArray *wf_patch_changes_new (void);

/* Builds the project with all the @changes, and runs it in turns with the @original. A change that
 * is not surely faster gets a reason, and the rest are tried again. @audited is the variant that
 * has just the changes of constants, or the original.
 *
 * Returns whether any edit is confirmed, and then gives @out their gains. Its `kernels` must be
 * those of a run, in that order. */
gboolean wf_patch_confirm (WfVariantTrials *trials, GArray *changes,
                           const WfSourceVariant *original, WfSourceVariant *audited,
                           WfSourceTuning *out);
