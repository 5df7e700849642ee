#pragma once

#include "tune/search/wf-trials.h"

/* A win must be at least this much, even at the low end of its interval. */
#define WF_LEAST_SPEEDUP 1.02

/* Picks the winner among the variants of @self, and puts it to the test: the best of many rough
 * times is lucky, so only fresh ones count. If it holds, fills in the tuning's best variant,
 * speedup and evidence, and returns TRUE. */
gboolean wf_contest_run (WfTrials *self);

/* The time that one takes, for a launch of @program_ns. */
gint64 wf_contest_estimate_us (gint64 program_ns);
