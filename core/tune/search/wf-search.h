#pragma once

#include "tune/search/wf-trials.h"

/* Adds variants to the tuning of @trials, each checked and, if it passed, roughly timed. It varies
 * one thing at a time, and carries the best on: block and grid, registers, and carve-out. */
void wf_search_run (WfTrials *trials);
