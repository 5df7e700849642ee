#pragma once

#include "trace/wf-tally.h"

/* The launch to capture among a configuration's @samples (WfLaunchSample), which must not be empty.
 * It is the first whose time is within @slack, a fraction, of the typical one: half of all the time
 * is spent in launches that take longer than that. */
WfLaunchSample wf_samples_find_typical (const GArray *samples, double slack);
