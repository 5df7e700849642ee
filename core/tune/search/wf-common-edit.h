#pragma once

#include "base/wf-statistics.h"
#include "tune/search/wf-replays.h"

/* The one edit for all the launches of a scope. */
typedef struct
{
  const WfReplay *source; /* The replay whose search found it; NULL if there is none. */
  WfRatio speedup;        /* Of the replayed launches together, weighted by their time. */
  WfEvidence evidence;    /* The weakest of any launch. */

  /* A launch that ruled out an edit which was faster for another, or NULL. */
  const WfLaunch *obstacle;
} WfCommonEdit;

/* Searches the launches that take most time, and chooses the edit that saves most in all. It must
 * pass its checks in every launch that is replayed, and be proved for the rest. If there is one,
 * the tuning of each replayed launch has its own `best` and speedup. */
WfCommonEdit wf_common_edit_find (WfReplays *replays);
