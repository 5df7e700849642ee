#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Collects CUPTI's activity records, one for each kernel that ran, and adds them to the outbox. */

bool wf_activity_start (void);

/* Adds the finished kernels to the outbox. Returns whether any kernel is still unfinished. */
bool wf_activity_collect (void);

/* Adds the unfinished kernels too, without their times. */
void wf_activity_finish (void);

/* The number of launches that have been added to the outbox, or reported as dropped. */
int64_t wf_activity_count (void);

/* Makes the launch's record say that it is that of capture @number. */
void wf_activity_mark (uint32_t correlation_id, uint32_t number);

/* The same for the one kernel of a graph. */
void wf_activity_mark_graph (uint32_t graph_id, uint32_t number);

/* Marks a launch as refused, so that the record without times that CUPTI may make for it is
 * skipped. Returns false if the launch was already marked. */
bool wf_activity_disown (uint32_t correlation_id);
