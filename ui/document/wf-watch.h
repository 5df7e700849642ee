#pragma once

#include <gio/gio.h>

/* Watches files and folders, and emits "settled" when they have changed and then kept still. */
#define WF_TYPE_WATCH (wf_watch_get_type ())
G_DECLARE_FINAL_TYPE (WfWatch, wf_watch, WF, WATCH, GObject)

WfWatch *wf_watch_new (const char *const *paths);
