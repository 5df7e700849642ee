#pragma once

#include "kernel/wf-launch.h"

/* For a launcher that Warpfit does not know, the user sets this to the rank. */
#define WF_RANK_VARIABLE "WARPFIT_RANK"

/* The rank that a launcher such as mpirun or srun gave this process, or WF_NO_RANK. A job of one
 * process has a rank too. */
WfRank wf_launcher_find_rank (void);
