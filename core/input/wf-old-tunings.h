#pragma once

#include "kernel/tuning/wf-definition.h"

/* 0.2.0 chose an edit for one launch, without regard to the others that it reaches. If it saved the
 * tunings among these @launches of one definition, this leaves them one edit that its
 * own measurements show to suit all, or none. */
void wf_old_tunings_migrate (const WfDefinition *launches, WfLaunchList *list);
