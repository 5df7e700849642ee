#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Watches the program's calls for what no activity record tells: refusals, devices and code. */

bool wf_callbacks_start (void);

/* Whether the program has tried to launch a kernel or a graph. */
bool wf_callbacks_saw_launch (void);

/* The launches that are sure to get a record. Those of graphs are not among them. */
int64_t wf_callbacks_count (void);

/* From now on, a launch counts as dropped. */
void wf_callbacks_finish (void);
