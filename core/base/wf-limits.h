#pragma once

#include <glib.h>

/* docs/inputs.md documents these limits. An input within them can be read in 2 GB of memory. */
#define WF_MIB ((guint64)1 << 20)
#define WF_MAX_FILE_BYTES (65536 * WF_MIB)
#define WF_MAX_TEXT_BYTES (1280 * WF_MIB)
#define WF_MAX_STREAM_BYTES (512 * WF_MIB)
#define WF_MAX_LOG_BYTES (512 * WF_MIB)
#define WF_MAX_CONVERTED_BYTES (128 * WF_MIB)
#define WF_MAX_RECORD_BYTES (4 * WF_MIB)
#define WF_MAX_POLICY_BYTES (16 * WF_MIB)
#define WF_MAX_DATABASE_BYTES (128 * WF_MIB)
#define WF_MAX_CUBIN_BYTES (512 * WF_MIB)
#define WF_MAX_PTX_FUNCTION_BYTES (16 * WF_MIB)
#define WF_MAX_STRING_BYTES (256 * WF_MIB)
#define WF_MAX_NAME_BYTES 65536
#define WF_MAX_DIRECTORY_DEPTH 64
#define WF_MAX_KERNELS 500000

/* The unpacked size of a file's cubins is limited to the allowance plus the ratio times the file's
 * size. NVIDIA's own libraries stay below a ratio of ten. */
#define WF_UNPACKED_ALLOWANCE_BYTES (256 * WF_MIB)
#define WF_MAX_UNPACKED_RATIO 100

/* The binaries' embedded PTX is analysed by default only while its total size stays within this. */
#define WF_UNASKED_PTX_BYTES (8 * WF_MIB)

/* A name that is quoted in a message is shortened to this length. */
#define WF_SHOWN_NAME_CHARS 120

/* Refuses input for being larger than @limit_bytes, which is the limit for @what: "a pipe". */
gboolean wf_refuse_size (GError **error, guint64 limit_bytes, const char *what);

/* Fails if there are more than WF_MAX_KERNELS kernels or more than WF_MAX_STRING_BYTES of
 * strings. */
gboolean wf_limits_check_kernels (gsize n_kernels, guint64 string_bytes, GError **error);
