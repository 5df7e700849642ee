#pragma once

#include "advice/wf-steps.h"
#include "toolchain/wf-ptx-text.h"

/* An edit to a kernel's source that limits its registers, still compiles, and leaves every launch
 * that the input knows of possible. Its `registers` are 0 where there is none. */

/* The threads of the __launch_bounds__ that may be written for @row: its own bound, or a size that
 * is known to cover its launches. 0 if the cap must be stated outright. */
int wf_edit_get_bound (const WfRow *row);

/* The mildest edit that leaves at most @registers, where the aim is @blocks at the row's size. */
WfRegisterCap wf_edit_find (const WfRow *row, int registers, int blocks);

/* The one for the next of @row's @steps. */
WfRegisterCap wf_edit_find_next (const WfRow *row, const WfSteps *steps);

/* The text to paste: "__launch_bounds__(256, 4)", "__maxnreg__(64)" or "maxnreg=64". NULL if there
 * is no edit, or if the kernel's family has no one bound that could be written out. */
char *wf_edit_dup_code (const WfRow *row, WfRegisterCap edit);

/* Where that goes and what it does, with the @outcome that ends the sentence: "may cause spills".
 */
char *wf_edit_dup_text (const WfRow *row, WfRegisterCap edit, const char *outcome);
