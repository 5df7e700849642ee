#pragma once

#include "model/wf-catalog.h"
#include "model/wf-use.h"

/* Why the driver refuses a launch whose blocks would fit on an SM. Except for a cooperative grid
 * that is too large, these are never predicted: they explain a refusal that a trace saw. */

/* In each of these, @blocks_per_sm is what the model gives for @use on @target, and above 0. */

/* The first such cause that applies to @use; WF_LAUNCH_REFUSED if none does. */
WfLaunchError wf_refusal_diagnose (const WfUse *use, const WfTarget *target, int blocks_per_sm);

/* The cause that stops @use as it is now, which may be a what-if; or WF_LAUNCH_OK. */
WfLaunchError wf_refusal_find (const WfUse *use, const WfTarget *target, int blocks_per_sm);

/* That @cause, with its figures, and its fix. */
char *wf_refusal_dup_text (WfLaunchError cause, const WfUse *use, const WfTarget *target,
                           int blocks_per_sm);

/* "“too many resources requested for launch” (error 701)": what the program was told. */
char *wf_driver_error_dup_text (gint64 code);
