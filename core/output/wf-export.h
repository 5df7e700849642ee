#pragma once

#include "base/wf-records.h"
#include "base/wf-table.h"

typedef enum
{
  WF_FORMAT_TABLE,
  WF_FORMAT_CSV,
  WF_FORMAT_JSON,
  WF_FORMAT_MARKDOWN,
  WF_FORMAT_HEADER,
  WF_FORMAT_SARIF,
  WF_FORMAT_LAUNCHES,
  WF_FORMAT_JSONL, /* Only for runs. */
  WF_FORMAT_PATCH,
  WF_N_FORMATS,
} WfFormat;

/* A format's name, such as "markdown", and its file extension, such as "md". */
const char *wf_format_get_key (WfFormat format);
const char *wf_format_get_extension (WfFormat format);

/* Whether @extension, in any case, is the format's own or another that is usual for it: "cuh". */
gboolean wf_format_has_extension (WfFormat format, const char *extension);

static inline gboolean
wf_format_has_records (WfFormat format)
{
  return format == WF_FORMAT_CSV || format == WF_FORMAT_JSON;
}

/* Whether the format passes recommended sizes to a program. The user is then told of the kernels
 * that have none. */
static inline gboolean
wf_format_exports_sizes (WfFormat format)
{
  return wf_format_has_records (format) || format == WF_FORMAT_HEADER;
}

/* @format must be CSV, JSON or JSON lines. */
WfRecords *wf_export_new_records (GString *out, WfFormat format);

/* Writes records under @key as a whole CSV or JSON document: begin, add records, and end. The
 * @violations are a gate's, or NULL if none ran. */
WfRecords *wf_export_begin (GString *out, WfFormat format, const char *key);
void wf_export_end (WfRecords *records, const GArray *warnings, const GArray *violations);

/* Appends @table as Markdown or as plain text, whichever @format is. */
void wf_export_table (GString *out, const WfTable *table, WfFormat format);

/* Appends @lead and @text as one paragraph: escaped for Markdown, and otherwise wrapped. */
void wf_export_paragraph (GString *out, const char *lead, const char *text, WfFormat format);
