#pragma once

#include <glib.h>

/* Gives our standard input to a program twice. A file is read again, and what comes through a pipe
 * is copied aside as the first run takes it. A terminal stays the first run's alone. */
typedef struct WfRewind WfRewind;

WfRewind *wf_rewind_new (GError **error);
void wf_rewind_free (WfRewind *self);

/* Each lends the descriptor for a run, which may be 0. */
int wf_rewind_get_fd (const WfRewind *self);
int wf_rewind_start_again (WfRewind *self);
