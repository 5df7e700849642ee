#pragma once

#include "inject/wf-launch-calls.h"

/* Offers launches to Warpfit, as wf-board-format.h describes, and captures those that it takes. In
 * a plain trace there is no board, and these functions do nothing. */

/* @send_records must get the records of all finished kernels into the spool. */
void wf_offers_open (void (*send_records) (void));

/* Call these before and after each driver call that launches a kernel. */
void wf_offers_begin_launch (WfLaunchCall kind, const CUpti_CallbackData *call);
void wf_offers_end_launch (int error);
