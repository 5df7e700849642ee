#pragma once

#include <glib.h>

/* Returns a new path in @folder whose name begins with @prefix. Whatever is made there is removed
 * once the descriptor @out_fd is closed, as it is when this process ends in any way. If no guard
 * can be started, that is -1. */
char *wf_guarded_path_new (const char *folder, const char *prefix, int *out_fd);
