#pragma once

#include "input/wf-kernel-record.h"
#include "kernel/wf-launch-list.h"

/* Withdraws the saved tunings among the @records that no longer hold, before those are joined. A
 * tuning is stale if its checksum is not that of its own row, or if other inputs have its kernel
 * only with other code. */
void wf_stale_tunings_withdraw (const GArray *records, WfLaunchList *list);
