#pragma once

#include "base/wf-progress.h"

/* The bytes of a file, a pipe or, for "-", standard input. A large file is mapped, so only the
 * parts that are looked at are read. The error does not name the file. */
GBytes *wf_file_load (const char *path, const WfProgress *progress, GError **error);

/* The same, and says whether the bytes are mapped. */
GBytes *wf_file_load_full (const char *path, const WfProgress *progress, gboolean *out_is_mapped,
                           GError **error);

/* Replaces @path atomically, so that a failure leaves the old file whole. */
gboolean wf_file_save (const char *path, const char *bytes, gsize length, GError **error);
