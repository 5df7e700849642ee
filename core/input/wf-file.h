#pragma once

#include "wf-progress.h"

/* The bytes of a file, a pipe or, for "-", standard input. A regular file is mapped, so only the
 * parts that are looked at are read. The error does not name the file. */
GBytes *wf_file_load (const char *path, const WfProgress *progress, GError **error);
