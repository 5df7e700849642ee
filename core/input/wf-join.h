#pragma once

#include "input/wf-kernel-record.h"
#include "kernel/wf-launch-list.h"

/* Combines what several inputs say about the same kernel. The @records (WfKernelRecord) that have
 * the same name and architecture, and whose values agree, all get one merged build. A record is
 * then dropped if another describes the same launch at least as fully.
 *
 * If different kinds of input disagree about a kernel, its records stay separate, with a warning
 * in @list. A WF_ORIGIN_TIMING becomes a WF_ORIGIN_ROW if its build is found. */
void wf_join (GArray *records, WfLaunchList *list, const WfCatalog *catalog);
