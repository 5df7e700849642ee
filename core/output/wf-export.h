#pragma once

#include "advice/wf-report.h"
#include "base/wf-records.h"
#include "base/wf-table.h"

#define WF_SCHEMA_VERSION 1

typedef enum
{
  WF_FORMAT_TABLE,
  WF_FORMAT_CSV,
  WF_FORMAT_JSON,
  WF_FORMAT_MARKDOWN,
  WF_FORMAT_HEADER,
  WF_FORMAT_JSONL, /* Only for validation. */
  WF_N_FORMATS,
} WfFormat;

/* "markdown", and "md". */
const char *wf_format_get_key (WfFormat format);
const char *wf_format_get_extension (WfFormat format);

static inline gboolean
wf_format_has_records (WfFormat format)
{
  return format == WF_FORMAT_CSV || format == WF_FORMAT_JSON;
}

void wf_export_report (GString *out, const WfReport *report, WfFormat format);

/* Writes records under @key as a whole CSV or JSON document: begin, add records, and end. */
WfRecords *wf_export_begin (GString *out, WfFormat format, const char *key);
void wf_export_end (GString *out, WfFormat format, const GArray *warnings);

/* Opens and closes the JSON document around an array of records under @key. */
void wf_export_begin_json (GString *out, const char *key);
void wf_export_end_json (GString *out, const GArray *warnings);

/* Appends @table as Markdown or as plain text, whichever @format is. */
void wf_export_table (GString *out, const WfTable *table, WfFormat format);

/* Replaces @path atomically, so that a failure leaves the old file whole. */
gboolean wf_export_save (const char *path, const char *bytes, gsize length, GError **error);
