#pragma once

#include <glib.h>

/* docs/inputs.md states these. */
#define WF_GIB ((guint64)1 << 30)
#define WF_MAX_FILE_BYTES (64 * WF_GIB)
#define WF_MAX_STREAM_BYTES (4 * WF_GIB)
#define WF_MAX_TEXT_BYTES (1 * WF_GIB)
#define WF_MAX_CUBIN_BYTES (2 * WF_GIB)
#define WF_MAX_UNPACKED_BYTES (64 * WF_GIB)
#define WF_MAX_NAME_BYTES 65536
#define WF_MAX_DIRECTORY_DEPTH 64
#define WF_MAX_KERNELS 4000000

/* Of a name inside a message. */
#define WF_SHOWN_NAME_CHARS 120
