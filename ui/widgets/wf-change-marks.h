#pragma once

#include "document/wf-kernel-summary.h"
#include "widgets/wf-list-text.h"

/* The words and colours with which lists mark the effect of a rebuild, another run or a tuning on a
 * kernel. */

/* "▲ better", "▲ 2.41× as fast", "new". */
WfWord wf_kernel_change_format (const WfKernelChange *self);
WfTone wf_kernel_change_get_tone (const WfKernelChange *self);

WfTone wf_tuning_get_tone (const WfTuning *self);
