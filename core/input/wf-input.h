#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"

/* Reads files, directories and "-" (stdin) of any kind that we know, and merges them. Fails if no
 * kernel is found at all. May be slow, and may run on any thread. */
WfLaunchList *wf_input_read_paths (const char *const *paths, const WfReadOptions *options,
                                   GError **error);

/* The same for bytes in memory, such as pasted text. @label stands in for the file's name. */
WfLaunchList *wf_input_read_bytes (const char *label, const char *bytes, gsize length,
                                   const WfReadOptions *options, GError **error);
