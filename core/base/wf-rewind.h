#pragma once

#include <glib.h>

/* Lets several runs of a program read the same standard input. A file is rewound, and data from a
 * pipe is saved to a temporary file as the first run reads it. A terminal is given to all. */
typedef struct WfRewind WfRewind;

WfRewind *wf_rewind_new (GError **error);
void wf_rewind_free (WfRewind *self);

/* Returns the stdin descriptor for the next run. It may be 0, and the caller must not close it. */
int wf_rewind_start (WfRewind *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfRewind, wf_rewind_free)
