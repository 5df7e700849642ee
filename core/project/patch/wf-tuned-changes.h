#pragma once

#include "project/patch/wf-patch-plan.h"
#include "project/patch/wf-source-patch.h"

/* What the replay found for one kernel's definition, as edits of the source. */
typedef struct
{
  const WfLaunch *traced; /* It has the tuning. */
  WfEvidence evidence;    /* A grid that is rounded up is only tested. */
  char *place, *text, *snippet;
  GPtrArray *edits;
  const char *reason; /* Why it cannot be in a patch, or NULL. */
} WfTunedChange;

/* The WfTunedChanges for the tunings of @traced that are faster. @sites are the launches of the
 * source that was timed: those of @plan, or of a copy that has other constants. */
GArray *wf_tuned_changes_new (const WfPatchPlan *plan, const WfLaunchList *sites,
                              const WfLaunchList *traced);

/* A patch of those changes for the project that was @read with @options. Its edits are compiled,
 * but not linked or run. */
WfSourcePatch *wf_unconfirmed_patch_new (const WfLaunchList *read, const WfReadOptions *options,
                                         const WfLaunchList *traced, GError **error);
