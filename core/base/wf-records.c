#include "base/wf-records.h"

#include "base/wf-csv.h"

#include <jansson.h>
#include <math.h>

struct WfRecords
{
  WfRecordsKind kind;
  GString *out, *record;
  GString *header; /* Collected during a CSV's first record. */
  gboolean has_cells, has_records;
};

WfRecords *
wf_records_new (WfRecordsKind kind, GString *out)
{
  WfRecords *self = g_new0 (WfRecords, 1);

  self->kind = kind;
  self->out = out;
  self->record = g_string_new (NULL);
  self->header = g_string_new (NULL);
  return self;
}

void
wf_records_free (WfRecords *self)
{
  g_string_free (self->record, TRUE);
  g_string_free (self->header, TRUE);
  g_free (self);
}

static int
on_json (const char *bytes, size_t length, void *data)
{
  g_string_append_len (data, bytes, length);
  return 0;
}

void
wf_json_append_text (GString *out, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;
  json_auto_t *value = valid != NULL ? json_string_nocheck (valid) : json_null ();

  json_dump_callback (value, on_json, out, JSON_ENCODE_ANY);
}

/* Starts a cell, and returns whether a value is to follow. */
static gboolean
begin (WfRecords *self, const char *key, gboolean is_known)
{
  if (self->kind != WF_RECORDS_CSV)
    {
      g_string_append (self->record, self->has_cells ? ", \"" : "{\"");
      g_string_append (self->record, key);
      g_string_append (self->record, is_known ? "\": " : "\": null");
    }
  else
    {
      if (self->has_cells)
        g_string_append_c (self->record, ',');
      if (!self->has_records)
        g_string_append_printf (self->header, "%s%s", self->has_cells ? "," : "", key);
    }
  self->has_cells = TRUE;
  return is_known;
}

/* printf would take most of the time that a large report needs. */
static void
append_count (GString *out, gint64 count)
{
  if (count >= 10)
    append_count (out, count / 10);
  g_string_append_c (out, '0' + count % 10);
}

void
wf_records_add_count (WfRecords *self, const char *key, gint64 count)
{
  if (begin (self, key, count >= 0))
    append_count (self->record, count);
}

void
wf_records_add_number (WfRecords *self, const char *key, double number, int decimals)
{
  if (begin (self, key, isfinite (number)))
    g_string_append (self->record, wf_word_fixed (number, decimals).text);
}

void
wf_records_add_flag (WfRecords *self, const char *key, gboolean flag)
{
  begin (self, key, TRUE);
  g_string_append (self->record, flag ? "true" : "false");
}

void
wf_records_add_text (WfRecords *self, const char *key, const char *text)
{
  if (begin (self, key, text != NULL))
    (self->kind == WF_RECORDS_CSV ? wf_csv_append_text : wf_json_append_text) (self->record, text);
}

void
wf_records_add_texts (WfRecords *self, const char *key, const char *const *texts)
{
  if (!begin (self, key, texts != NULL))
    return;
  if (self->kind == WF_RECORDS_CSV)
    {
      g_autofree char *joined = g_strjoinv (";", (char **)texts);

      wf_csv_append_text (self->record, joined);
      return;
    }

  g_string_append_c (self->record, '[');
  for (gsize i = 0; texts[i] != NULL; i++)
    {
      g_string_append (self->record, i > 0 ? ", " : "");
      wf_json_append_text (self->record, texts[i]);
    }
  g_string_append_c (self->record, ']');
}

void
wf_records_add_counts (WfRecords *self, const char *key, const int *counts, gsize length)
{
  const gboolean is_csv = self->kind == WF_RECORDS_CSV;

  if (!begin (self, key, counts != NULL))
    return;
  g_string_append (self->record, is_csv ? "" : "[");
  for (gsize i = 0; i < length; i++)
    {
      if (i > 0)
        g_string_append (self->record, is_csv ? ";" : ", ");
      append_count (self->record, counts[i]);
    }
  g_string_append (self->record, is_csv ? "" : "]");
}

void
wf_records_end (WfRecords *self)
{
  if (self->kind == WF_RECORDS_CSV && !self->has_records)
    g_string_append_printf (self->out, "%s\n", self->header->str);
  if (self->kind == WF_RECORDS_JSON_ITEMS)
    g_string_append (self->out, self->has_records ? ",\n    " : "\n    ");

  g_string_append_len (self->out, self->record->str, self->record->len);
  g_string_append (self->out, self->kind == WF_RECORDS_CSV          ? "\n"
                              : self->kind == WF_RECORDS_JSON_LINES ? "}\n"
                                                                    : "}");
  g_string_truncate (self->record, 0);
  self->has_cells = FALSE;
  self->has_records = TRUE;
}
