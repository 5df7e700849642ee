#pragma once

#include "base/wf-statistics.h"
#include "tune/search/wf-trials.h"

/* The tuning of a kernel's definition. One edit reaches all its instances and launches, so one is
 * chosen for them all. */
typedef struct
{
  WfScope *scope;
  GPtrArray *all; /* The WfTrials of each launch that has a capture, with most time first. */
  gint64 deadline_us;

  /* Set by wf_definition_tuning_run(). */
  const WfTrials *source; /* Whose search found the edit; NULL if there is none. */
  WfRatio speedup;        /* Of the replayed launches together, weighted by their time. */
  WfEvidence evidence;    /* The weakest of any launch. */
  /* A launch that ruled out an edit which was faster for another, or NULL. */
  const WfLaunch *obstacle;
} WfDefinitionTuning;

/* Searches the launches that take most time, and chooses the edit that saves most in all. It must
 * pass its checks in every launch that is replayed, and be proved for the rest. If there is one,
 * the tuning of each replayed launch has its own `best` and speedup. */
void wf_definition_tuning_run (WfDefinitionTuning *tuning);
