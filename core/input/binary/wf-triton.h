#pragma once

#include "kernel/wf-launch.h"

/* Triton and torch.compile write a NAME.json beside each NAME.cubin, which holds the kernel's
 * launch parameters. */

/* Sets @out_is_found to FALSE if @json is not Triton's metadata. */
gboolean wf_triton_parse_launch (const char *json, gsize length, WfLaunch *out_launch,
                                 gboolean *out_is_found, GError **error);

/* The same for the JSON file beside the cubin at @path. It is not an error if there is none. */
gboolean wf_triton_read_launch (const char *path, WfLaunch *out_launch, gboolean *out_is_found,
                                GError **error);

/* The path of the JSON file beside the cubin at @path, or NULL if there is none. */
char *wf_triton_dup_json_path (const char *path);

/* The cubin that the file at @path describes, or NULL if it is not such a file. */
char *wf_triton_dup_cubin_path (const char *path);
