#pragma once

#include <gio/gio.h>

/* Watches files and folders, and calls back when they have changed and then kept still. */
typedef struct WfWatch WfWatch;

WfWatch *wf_watch_new (void (*on_settled) (gpointer data), gpointer data);
void wf_watch_free (WfWatch *self);

/* A folder's own entries are watched, and not those of the folders in it. */
void wf_watch_set_paths (WfWatch *self, const char *const *paths);
