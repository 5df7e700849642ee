#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Watches the program's calls for what no activity record tells: refusals, devices and code. */

bool wf_callbacks_start (void);

/* Whether the program has tried to launch a kernel or a graph. */
bool wf_callbacks_saw_launch (void);

/* Returns a number of launches that must have a record by now. Later ones count as dropped. */
int64_t wf_callbacks_finish (void);
