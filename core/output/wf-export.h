#pragma once

#include "advice/wf-report.h"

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

void wf_export_report (GString *out, const WfReport *report, WfFormat format);

/* Opens and closes the JSON document around an array of records under @key. */
void wf_export_begin_json (GString *out, const char *key);
void wf_export_end_json (GString *out, const GArray *warnings);

/* Replaces @path atomically, so that a failure leaves the old file whole. */
gboolean wf_export_save (const char *path, const char *bytes, gsize length, GError **error);
