#pragma once

#include <stdbool.h>
#include <stdint.h>

/* CUPTI's records of the kernels that ran, on their way to the outbox. */

bool wf_activity_start (void);

/* Passes on the kernels that have finished. Returns whether others are still to finish. */
bool wf_activity_collect (void);

/* Passes on those too, without their times. */
void wf_activity_finish (void);

/* The launches that have been passed on, or reported as dropped. */
int64_t wf_activity_count (void);

/* CUPTI also makes a record, without times, for some launches that are then refused. False if
 * that launch was disowned before. */
bool wf_activity_disown (uint32_t correlation_id);
