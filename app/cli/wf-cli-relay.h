#pragma once

#include <glib.h>

/* While the user's program runs, signals are its business. Each that is sent to us reaches it
 * exactly once, and we live on to report. */

/* Takes the signals over, for the rest of our life. */
void wf_relay_start (void);

/* Passes on those that have arrived, and that the program at @pid did not get itself. */
void wf_relay_pass_on (GPid pid);

/* Whether one of them asked for the end. */
gboolean wf_relay_was_interrupted (void);

/* Once the program has ended. */
void wf_relay_stop (void);
