#pragma once

#include "base/wf-json.h"

/* Writes records as CSV or as JSON objects, so that both have the same columns. For CSV, give every
 * record the same keys in the same order. WF_UNKNOWN, NAN and NULL become null or an empty cell. */
typedef enum
{
  WF_RECORDS_CSV,        /* With a header line before the first record. */
  WF_RECORDS_JSON_LINES, /* An object per line. */
  WF_RECORDS_JSON,       /* One object with a line per member, and per record of its lists. */
} WfRecordsKind;

typedef struct WfRecords WfRecords;

/* The caller may empty @out between two records. */
WfRecords *wf_records_new (WfRecordsKind kind, GString *out);
void wf_records_free (WfRecords *self);
WfRecordsKind wf_records_get_kind (const WfRecords *self);

/* A key is written as it is, so it must be a plain word. */
void wf_records_add_count (WfRecords *self, const char *key, gint64 count);
void wf_records_add_number (WfRecords *self, const char *key, double number, int decimals);
void wf_records_add_flag (WfRecords *self, const char *key, gboolean flag);
void wf_records_add_text (WfRecords *self, const char *key, const char *text);
void wf_records_add_texts (WfRecords *self, const char *key, const char *const *texts);
void wf_records_add_counts (WfRecords *self, const char *key, const int *counts, gsize length);

/* A value that was read from JSON. In CSV, one that is nested stays JSON text. */
void wf_records_add_value (WfRecords *self, const char *key, const json_t *value);

void wf_records_end (WfRecords *self);

/* For JSON only: the records written between these two form a list, which is a member of the
 * record around them. With a NULL @key, the list is itself an item of the list around it. Ending
 * a list does nothing if none is open. */
void wf_records_begin_list (WfRecords *self, const char *key);
void wf_records_end_list (WfRecords *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfRecords, wf_records_free)
