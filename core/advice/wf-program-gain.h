#pragma once

#include "kernel/wf-launch-list.h"

/* What the tunings of a trace mean for the whole program. */
typedef struct
{
  gint64 time_ns;  /* The measured time of all the program's kernels. */
  gint64 tuned_ns; /* The predicted time, if each replayed launch gains what it gained in replay. */
  guint n_tunings;
} WfProgramGain;

WfProgramGain wf_program_gain_find (const WfLaunchList *launches);

/* "If the gains hold in the program, its GPU time falls…"; NULL if nothing is gained. */
char *wf_program_gain_dup_text (WfProgramGain self);
