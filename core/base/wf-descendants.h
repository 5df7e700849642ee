#pragma once

#include <glib.h>

/* The children of a process, theirs and so on. They stay known after their parents have gone. */
typedef GArray WfDescendants;

WfDescendants *wf_descendants_new (void);

/* Adds those that @pid has now. */
void wf_descendants_gather (WfDescendants *self, GPid pid);

/* Sends a signal to those that still live, and returns whether any does. @number may be 0. */
gboolean wf_descendants_signal (const WfDescendants *self, int number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfDescendants, g_array_unref)
