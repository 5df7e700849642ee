#pragma once

#include "base/wf-progress.h"

/* The paths of the binaries and .log files under @path, by name, each file once. Links to
 * directories are not followed. A directory that cannot be opened is added to @unreadable. */
GPtrArray *wf_directory_search (const char *path, GPtrArray *unreadable, WfProgress *progress,
                                GError **error);
