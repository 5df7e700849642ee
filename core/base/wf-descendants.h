#pragma once

#include <glib.h>

/* Sends a signal to the children of @pid, to theirs and so on, but not to @pid itself. */
void wf_descendants_signal (GPid pid, int number);
