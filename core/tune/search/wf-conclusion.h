#pragma once

#include "tune/search/wf-common-edit.h"

/* Gives the tuning of each of the @replays its outcome and its sentences, for the
 * @edit that was chosen, if any. Without one, @stop says why the work ended early, or is NULL. */
void wf_replays_conclude (const WfReplays *replays, const WfCommonEdit *edit, const char *stop);
