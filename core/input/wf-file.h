#pragma once

#include "wf-progress.h"

/* The bytes of a file, a pipe or, for "-", standard input. A large file is mapped, so only the
 * parts that are looked at are read. The error does not name the file. */
GBytes *wf_file_load (const char *path, const WfProgress *progress, GError **error);

/* All that can be read from @fd. */
GBytes *wf_file_load_stream (int fd, const WfProgress *progress, GError **error);
