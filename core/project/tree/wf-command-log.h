#pragma once

#include <glib.h>

/* Turns the nvcc commands that were logged in @folder, as wf-command-log-format.h describes, into a
 * compilation database at @path. It fails if they compiled nothing, or wrote a file that is neither
 * under @prefix nor temporary. */
gboolean wf_command_log_save_database (const char *folder, const char *prefix, const char *path,
                                       GError **error);

/* Refuses a build because it writes @path, which is not in its copy of the project. */
gboolean wf_refuse_outside_output (const char *path, GError **error);
