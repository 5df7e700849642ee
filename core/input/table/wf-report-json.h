#pragma once

#include "input/wf-reader.h"

#include <jansson.h>

/* The newest "schema" that we can read. */
#define WF_JSON_SCHEMA 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

/* Reads one row of our JSON into @out_kernel, ignoring the results and any unknown key. The strings
 * belong to @row until the kernel is added to a list, which also demangles its name. With a
 * @catalog, the architecture and GPU must be in it. The error names the key. */
gboolean wf_json_read_kernel (const json_t *row, const WfCatalog *catalog, WfKernel *out_kernel,
                              GError **error);

/* Refuses a document whose "schema" is newer than ours. */
gboolean wf_json_check_schema (const json_t *document, GError **error);

/* Sets @error from jansson's @problem with a text that starts on @first_line; returns FALSE. */
gboolean wf_json_refuse_syntax (const json_error_t *problem, int first_line, GError **error);

/* Whether @text starts like our JSON or JSON lines. A build log in JSON does not. */
gboolean wf_json_is_ours (const char *text, gsize length);
gboolean wf_json_read (WfReader *reader, const char *text, gsize length, GError **error);
