#pragma once

#include "advice/wf-row.h"

/* Writes flat records as CSV or as JSON objects, so that both have the same columns. Give every
 * record the same keys in the same order. WF_UNKNOWN, NAN and NULL become null or an empty cell. */
typedef enum
{
  WF_RECORDS_CSV,        /* With a header line before the first record. */
  WF_RECORDS_JSON_LINES, /* An object per line. */
  WF_RECORDS_JSON_ITEMS, /* The same with commas between, to stand inside [ and ]. */
} WfRecordsKind;

typedef struct WfRecords WfRecords;

/* Each record reaches @out when it ends; the caller may empty @out in between. */
WfRecords *wf_records_new (WfRecordsKind kind, GString *out);
void wf_records_free (WfRecords *self);

void wf_records_add_count (WfRecords *self, const char *key, gint64 count);
void wf_records_add_number (WfRecords *self, const char *key, double number, int decimals);
void wf_records_add_flag (WfRecords *self, const char *key, gboolean flag);
void wf_records_add_text (WfRecords *self, const char *key, const char *text);
void wf_records_add_texts (WfRecords *self, const char *key, const char *const *texts);
void wf_records_add_counts (WfRecords *self, const char *key, const int *counts, gsize length);
void wf_records_end (WfRecords *self);

/* Adds the columns of a report's row: its kernel's fields, and then its results. */
void wf_records_add_row (WfRecords *self, const WfRow *row);

/* The same without the results: all that is needed to read @kernel back. */
void wf_records_add_kernel (WfRecords *self, const WfKernel *kernel);

/* Appends @text as a JSON string, or null. */
void wf_json_append_text (GString *out, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfRecords, wf_records_free)
