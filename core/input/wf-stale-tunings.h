#pragma once

#include "input/wf-sighting.h"
#include "model/wf-use-list.h"

/* Withdraws the saved tunings among the @sightings that no longer hold, before those are joined. A
 * tuning is stale if its checksum is not that of its own row, or if other inputs have its kernel
 * only with other code. */
void wf_stale_tunings_withdraw (const GArray *sightings, WfUseList *list);
