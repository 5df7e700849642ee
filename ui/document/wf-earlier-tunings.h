#pragma once

#include "model/wf-use-list.h"

/* Each run of a program replaces the one before, and would take its tunings with it. This gives
 * them to those @uses that have none, and whose launch and resources are still the same. */
void wf_earlier_tunings_pass_on (const WfUseList *earlier, WfUseList *uses);
