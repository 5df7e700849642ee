#pragma once

#include "advice/wf-row.h"

/* What a build demands of every kernel, beyond that it can launch. */
typedef struct
{
  double min_occupancy_percent;
  gboolean no_spills;
} WfCheck;

/* Why @row fails the check, or NULL if it passes. A row that cannot be judged fails. */
char *wf_check_dup_failure (const WfCheck *self, const WfRow *row);
