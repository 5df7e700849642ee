#pragma once

#include "widgets/wf-line-factory.h"

/* A kernel in the sidebar: its name, and under that its occupancy, limiter and findings. */
extern const WfLineView wf_kernel_row_view;
