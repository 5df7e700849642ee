#pragma once

#include <glib.h>

/* Lets two runs of a program read the same standard input. A file is rewound, and data from a pipe
 * is saved to a temporary file as the first run reads it. A terminal is given to both. */
typedef struct WfRewind WfRewind;

WfRewind *wf_rewind_new (GError **error);
void wf_rewind_free (WfRewind *self);

/* These return the stdin descriptor for the first run and for the second. It may be 0, and the
 * caller must not close it. */
int wf_rewind_get_fd (const WfRewind *self);
int wf_rewind_start_again (WfRewind *self);
