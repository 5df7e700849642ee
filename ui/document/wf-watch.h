#pragma once

#include <gio/gio.h>

/* Watches files and folders, and emits "settled" when they have changed and then kept still. */
#define WF_TYPE_WATCH (wf_watch_get_type ())
G_DECLARE_FINAL_TYPE (WfWatch, wf_watch, WF, WATCH, GObject)

WfWatch *wf_watch_new (void);

/* A folder's own entries are watched, and not those of the folders in it. */
void wf_watch_set_paths (WfWatch *self, const char *const *paths);
