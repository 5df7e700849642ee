#pragma once

#include "tune/search/wf-trials.h"

/* Compiles the PTX unchanged, as a control. If its result or speed differs from that of the
 * program's own code, a recompiled variant would measure the compiler and not the edit. The builder
 * is then freed, so that nothing is recompiled, and the tuning gets a note. Later calls do nothing.
 */
void wf_control_check (WfTrials *self);
