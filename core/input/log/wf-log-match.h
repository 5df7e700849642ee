#pragma once

#include "input/log/wf-log-scan.h"

/* The lines of ptxas or of a linker that belong to one kernel. */
typedef struct
{
  const WfStatement *first; /* Gives the name and target; it may be the same as @used. */
  const WfStatement *frame, *used;
  const char *name;
  /* A parallel job printed at the same time, so @used may belong to another kernel. */
  gboolean is_ambiguous;
} WfLogRecord;

/* Works out which of @statements belong together. Returns WfLogRecords in the order in which they
 * begin, and whether the lines' tags turned out to tell parallel jobs apart. */
GArray *wf_log_match (const GArray *statements, gboolean *out_tags_are_jobs);
