#pragma once

#include "base/wf-statistics.h"
#include "tune/search/wf-trials.h"

/* A win must be at least this much, even at the low end of its interval. */
#define WF_LEAST_SPEEDUP 1.02

/* The variants (WfVariant *) that seem to be faster than the original, fastest first. */
GPtrArray *wf_confirmation_dup_faster (const WfTrials *self);

/* Scores how much the user has to change and to trust; lower is better. */
double wf_confirmation_rate_edit (const WfTrials *self, const WfVariant *variant);

/* Times the best few again, and returns the best one that wf_confirmation_check() passes, or NULL.
 */
WfVariant *wf_confirmation_pick (WfTrials *self);

/* Checks a variant more thoroughly than the search does. */
gboolean wf_confirmation_check (WfTrials *self, WfVariant *variant);

/* Times both in pairs, and sets their times and the speedup of @after. Returns the number of pairs,
 * or 0 if a launch failed. */
guint wf_confirmation_compare (const WfTrials *self, WfVariant *before, WfVariant *after,
                               WfRatio *out);

/* Times @variant against the original, because the best of many rough times is partly luck. Sets
 * the times of both, and the tuning's speedup and rounds. Returns FALSE if a launch failed. */
gboolean wf_confirmation_time (WfTrials *self, WfVariant *variant);

/* Estimates how long picking and confirming take for a launch of @program_ns. */
gint64 wf_confirmation_estimate_us (gint64 program_ns);
