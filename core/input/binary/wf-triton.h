#pragma once

#include "model/wf-use.h"

/* Triton and torch.compile keep NAME.json beside each NAME.cubin, with how it is launched. */

/* @out_is_found is FALSE if @json is some other program's. */
gboolean wf_triton_parse_launch (const char *json, gsize length, WfUse *out_launch,
                                 gboolean *out_is_found, GError **error);

/* The same for the cubin at @path, which need not have such a neighbour. */
gboolean wf_triton_read_launch (const char *path, WfUse *out_launch, gboolean *out_is_found,
                                GError **error);

/* That neighbour, or NULL. */
char *wf_triton_dup_json_path (const char *path);

/* The cubin that the file at @path describes, or NULL if it is not such a file. */
char *wf_triton_dup_cubin_path (const char *path);
