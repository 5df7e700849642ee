#pragma once

#include <glib.h>

/* docs/inputs.md states these. Input up to any of them can be read in 2 GB of memory. */
#define WF_MIB ((guint64)1 << 20)
#define WF_MAX_FILE_BYTES (65536 * WF_MIB)
#define WF_MAX_TEXT_BYTES (1280 * WF_MIB)
#define WF_MAX_STREAM_BYTES (512 * WF_MIB)
#define WF_MAX_LOG_BYTES (512 * WF_MIB)
#define WF_MAX_CONVERTED_BYTES (128 * WF_MIB)
#define WF_MAX_RECORD_BYTES (4 * WF_MIB)
#define WF_MAX_POLICY_BYTES (16 * WF_MIB)
#define WF_MAX_CUBIN_BYTES (512 * WF_MIB)
#define WF_MAX_PTX_FUNCTION_BYTES (16 * WF_MIB)
#define WF_MAX_STRING_BYTES (256 * WF_MIB)
#define WF_MAX_NAME_BYTES 65536
#define WF_MAX_DIRECTORY_DEPTH 64
#define WF_MAX_KERNELS 500000

/* A file's cubins may unpack to the allowance and this many times the file's size. NVIDIA's own
 * libraries stay below ten times. */
#define WF_UNPACKED_ALLOWANCE_BYTES (256 * WF_MIB)
#define WF_MAX_UNPACKED_RATIO 100

/* Up to this much PTX in all the binaries is read without being asked for. */
#define WF_UNASKED_PTX_BYTES (8 * WF_MIB)

/* Of a name inside a message. */
#define WF_SHOWN_NAME_CHARS 120

/* Refuses input for being larger than @limit_bytes, which is the limit for @what: "a pipe". */
gboolean wf_refuse_size (GError **error, guint64 limit_bytes, const char *what);

/* Refuses input that has more than WF_MAX_KERNELS kernels or, if not, than WF_MAX_STRING_BYTES of
 * names. Returns TRUE if it has neither. */
gboolean wf_limits_check_kernels (gsize n_kernels, guint64 string_bytes, GError **error);
