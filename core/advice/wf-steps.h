#pragma once

#include "advice/wf-row.h"

/* The steps of occupancy on either side of a launch. WF_UNKNOWN marks what does not apply. */
typedef struct
{
  /* The blocks per SM at the next step up, and the most of each resource that a block may use to
   * get there. A resource that need not be reduced is WF_UNKNOWN. */
  int next_blocks;
  int next_registers, next_shared, next_barriers;

  /* How many more registers and bytes of dynamic shared memory fit before a block per SM is
   * lost. */
  int slack_registers, slack_shared;
} WfSteps;

WfSteps wf_steps_find (const WfRow *row);

/* The same without the slack, which is slow to compute. */
WfSteps wf_steps_find_next (const WfRow *row);

/* Whether the next step is worth telling. It is not if a tuning has measured the kernel, unless
 * that found occupancy to hold it back and could not try the step. Nor is it if the whole
 * grid is resident already, or if it needs fewer registers in a kernel that spills for lack
 * of them. */
gboolean wf_steps_are_advised (const WfSteps *self, const WfRow *row);

/* The register cap that __launch_bounds__ (@threads, @blocks) gives; 0 if ptxas would ignore the
 * bounds. This was compared with ptxas from sm_50 on. */
int wf_bounds_get_register_cap (const WfArch *arch, int threads, int blocks);
