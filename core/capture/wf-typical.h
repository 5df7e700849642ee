#pragma once

#include "trace/wf-launch-stats.h"

/* The first launch of a @configuration whose time is within the fraction @slack of the typical
 * time. That is the median weighted by time: half of all the time is spent in longer launches. Its
 * number is WF_UNKNOWN if no launch has a time. */
WfLaunchSample wf_configuration_find_typical (const WfConfiguration *configuration, double slack);
