#pragma once

#include "tune/search/wf-trials.h"

/* Adds variants to the tuning of @trials, each checked and, if it passed, roughly timed. It varies
 * one thing at a time, and carries the best on: block and grid, registers, and carve-out. */
void wf_search_run (WfTrials *trials);

/* Checks and roughly times one more @variant, unless that was done before, and lends the tuning's
 * copy of it until the next is added. That may be the original. Returns NULL if it cannot be
 * tried. */
WfVariant *wf_search_measure (WfTrials *trials, WfVariant variant);
