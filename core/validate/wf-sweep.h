#pragma once

#include "kernel/wf-launch.h"

#define WF_SWEEP_DEFAULT_SEED 1
#define WF_SWEEP_DEFAULT_RANDOM 10000
#define WF_SWEEP_MAX_RANDOM 200000

/* The launches (of WfLaunch, without strings) that test @arch: both sides of every step in every
 * resource, and then @n_random that @seed decides. */
GArray *wf_sweep_plan (const WfArch *arch, int seed, int n_random);
