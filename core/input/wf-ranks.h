#pragma once

#include "kernel/wf-launch-list.h"

/* A rank of a job, and the input that has its trace. */
typedef struct
{
  WfRank rank;
  guint input;
  const char *file;
} WfRankInput;

/* Adds @found to the WfRankInputs of @ranks, if it has a rank. */
void wf_ranks_add (GArray *ranks, WfRankInput found);

/* Makes one job of the @ranks of several inputs: each of their @records (WfKernelRecord) gets its
 * share of the job's time, and @list a gap if ranks are missing. Fails if they cannot be of one
 * run. */
gboolean wf_ranks_merge (GArray *ranks, GArray *records, WfLaunchList *list, GError **error);
