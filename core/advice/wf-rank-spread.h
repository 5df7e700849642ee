#pragma once

#include "kernel/wf-launch-list.h"

/* What one rank of a job did with one kernel. */
typedef struct
{
  int rank;
  double time_ns, launches, threads; /* Each in all its launches. */
} WfRankWork;

/* How a kernel's time differs between the ranks of a job. Only ranks that used a GPU count. */
typedef struct
{
  gint64 least_ns, most_ns; /* Its time on one rank. */
  gboolean is_uneven;

  /* Private. */
  WfRankWork fastest, slowest;
  gboolean is_per_launch;
  guint n_launching, n_ranks;
} WfRankSpread;

/* The WfRankSpread of each kernel's name. It is empty unless @launches are of several ranks. */
typedef GHashTable WfRankSpreads;

WfRankSpreads *wf_rank_spreads_new (const WfLaunchList *launches);

/* NULL for a launch that has no rank. */
const WfRankSpread *wf_rank_spreads_find (WfRankSpreads *self, const WfLaunch *launch);

/* For a spread that is uneven: the slowest and the fastest rank, and what differs between them. */
char *wf_rank_spread_dup_text (const WfRankSpread *self);
