#pragma once

#include <glib.h>

/* A record of a process's children, their children and so on. A process stays in the record after
 * its parent has exited. */
typedef GArray WfDescendants;

WfDescendants *wf_descendants_new (void);

/* Adds the current descendants of @pid. */
void wf_descendants_gather (WfDescendants *self, GPid pid);

/* Sends the signal @number to each recorded process that is still alive, and returns whether there
 * was one. Signal 0 only tests for that. */
gboolean wf_descendants_signal (const WfDescendants *self, int number);

/* The number of living processes whose environment has @item, such as "NAME=VALUE". */
guint wf_processes_count_with_variable (const char *item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfDescendants, g_array_unref)
