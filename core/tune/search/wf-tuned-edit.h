#pragma once

#include "model/wf-use.h"

/* The lines that turn the original of @use's @tuning into its best variant, with comments that say
 * where each goes. */
char *wf_tuned_edit_dup (const WfUse *use, const WfTuning *tuning);
