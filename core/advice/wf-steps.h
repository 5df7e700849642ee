#pragma once

#include "advice/wf-row.h"

/* The steps of occupancy on either side of a launch. WF_UNKNOWN marks what does not apply. */
typedef struct
{
  /* The next step up, and the most that each resource which must fall may then be. */
  int next_blocks;
  int next_registers, next_shared, next_barriers;

  /* What can be added before a block is lost. The shared bytes are the free dynamic memory. */
  int slack_registers, slack_shared;
} WfSteps;

WfSteps wf_steps_find (const WfRow *row);

/* The same without the slack, which takes longer. */
WfSteps wf_steps_find_next (const WfRow *row);

/* The register cap that __launch_bounds__ (@threads, @blocks) gives; 0 if ptxas would ignore the
 * bounds. */
int wf_bounds_get_register_cap (const WfArch *arch, int threads, int blocks);
