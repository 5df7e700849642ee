#pragma once

#include "tune/search/wf-trials.h"

/* Compiles the PTX unchanged, as a control. Unless that is as good as the program's own code, and
 * no better, a recompiled variant would measure the compiler: the builder then goes, with a note.
 */
void wf_control_check (WfTrials *self);
