#pragma once

#include "document/wf-kernel-summary.h"
#include "widgets/wf-cell.h"

/* The words and colours with which lists mark the effect of a rebuild, another run or a tuning on a
 * kernel. */

/* "▲ better", "▲ 2.41× as fast", "new". */
WfWord wf_news_format (const WfNews *self);
WfTone wf_news_get_tone (const WfNews *self);

WfTone wf_tuning_get_tone (const WfTuning *self);
