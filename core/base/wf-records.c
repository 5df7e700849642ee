#include "base/wf-records.h"

#include "base/wf-csv.h"
#include "base/wf-text.h"

#include <math.h>
#include <string.h>

#define MAX_DEPTH 3

/* In CSV, a number copied from JSON gets this many decimals if that loses no precision, to match
 * the numbers that we write ourselves. */
#define USUAL_DECIMALS 2

/* The outermost records, or those of one list. */
typedef struct
{
  gboolean has_cells, has_records;
} Level;

struct WfRecords
{
  WfRecordsKind kind;
  GString *out;
  Level levels[MAX_DEPTH];
  int depth;

  /* A CSV's header is collected during its first record, and then put in front of it. */
  GString *header;
  gsize header_offset;
};

WfRecords *
wf_records_new (WfRecordsKind kind, GString *out)
{
  WfRecords *self = g_new (WfRecords, 1);

  *self = (WfRecords){ kind, out, .header = g_string_new (NULL) };
  return self;
}

void
wf_records_free (WfRecords *self)
{
  g_string_free (self->header, TRUE);
  g_free (self);
}

WfRecordsKind
wf_records_get_kind (const WfRecords *self)
{
  return self->kind;
}

static int
on_json (const char *bytes, size_t length, void *data)
{
  g_string_append_len (data, bytes, length);
  return 0;
}

static void
append_json (GString *out, const json_t *value)
{
  json_dump_callback (value, on_json, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION (15));
}

static void
append_json_text (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (json_t) value = json_string_nocheck (valid);

  append_json (out, value);
}

/* Whether the record's members each get a line of their own. */
static gboolean
is_spread (const WfRecords *self)
{
  return self->kind == WF_RECORDS_JSON && self->depth == 0;
}

static void
begin_item (WfRecords *self)
{
  Level *level = &self->levels[self->depth];

  if (self->depth > 0 && self->kind == WF_RECORDS_JSON_LINES)
    g_string_append (self->out, level->has_records ? ", " : "");
  else if (self->depth > 0)
    g_string_append (self->out, level->has_records ? ",\n    " : "\n    ");
}

static void
begin_csv_cell (WfRecords *self, const char *key)
{
  const Level *level = &self->levels[0];

  if (level->has_cells)
    g_string_append_c (self->out, ',');
  else
    self->header_offset = self->out->len;
  if (!level->has_records)
    g_string_append_printf (self->header, "%s%s", level->has_cells ? "," : "", key);
}

static void
begin_member (WfRecords *self, const char *key)
{
  if (self->levels[self->depth].has_cells)
    g_string_append (self->out, is_spread (self) ? ",\n  \"" : ", \"");
  else
    {
      begin_item (self);
      g_string_append (self->out, is_spread (self) ? "{\n  \"" : "{\"");
    }
  g_string_append (self->out, key);
  g_string_append (self->out, "\": ");
}

/* Starts a cell, and returns whether a value is to follow. */
static gboolean
begin (WfRecords *self, const char *key, gboolean is_known)
{
  (self->kind == WF_RECORDS_CSV ? begin_csv_cell : begin_member) (self, key);
  if (!is_known && self->kind != WF_RECORDS_CSV)
    g_string_append (self->out, "null");
  self->levels[self->depth].has_cells = TRUE;
  return is_known;
}

/* This avoids printf, which would dominate the time that it takes to write a large report. */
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
    append_count (self->out, count);
}

void
wf_records_add_number (WfRecords *self, const char *key, double number, int decimals)
{
  if (begin (self, key, isfinite (number)))
    g_string_append (self->out, wf_word_fixed (number, decimals).text);
}

void
wf_records_add_flag (WfRecords *self, const char *key, gboolean flag)
{
  begin (self, key, TRUE);
  g_string_append (self->out, flag ? "true" : "false");
}

void
wf_records_add_text (WfRecords *self, const char *key, const char *text)
{
  if (begin (self, key, text != NULL))
    (self->kind == WF_RECORDS_CSV ? wf_csv_append_text : append_json_text) (self->out, text);
}

void
wf_records_add_texts (WfRecords *self, const char *key, const char *const *texts)
{
  if (!begin (self, key, texts != NULL))
    return;
  if (self->kind == WF_RECORDS_CSV)
    {
      g_autofree char *joined = g_strjoinv (";", (char **)texts);

      wf_csv_append_text (self->out, joined);
      return;
    }

  g_string_append_c (self->out, '[');
  for (gsize i = 0; texts[i] != NULL; i++)
    {
      g_string_append (self->out, i > 0 ? "," : "");
      g_string_append (self->out, is_spread (self) ? "\n    " : i > 0 ? " " : "");
      append_json_text (self->out, texts[i]);
    }
  g_string_append (self->out, is_spread (self) && texts[0] != NULL ? "\n  ]" : "]");
}

void
wf_records_add_counts (WfRecords *self, const char *key, const int *counts, gsize length)
{
  const gboolean is_csv = self->kind == WF_RECORDS_CSV;

  if (!begin (self, key, counts != NULL))
    return;
  g_string_append (self->out, is_csv ? "" : "[");
  for (gsize i = 0; i < length; i++)
    {
      if (i > 0)
        g_string_append (self->out, is_csv ? ";" : ", ");
      append_count (self->out, counts[i]);
    }
  g_string_append (self->out, is_csv ? "" : "]");
}

static void
append_csv_item (GString *cell, const json_t *value)
{
  const double number = json_real_value (value);
  const WfWord fixed
      = json_is_real (value) ? wf_word_fixed (number, USUAL_DECIMALS) : (WfWord){ 0 };

  if (json_is_string (value))
    g_string_append (cell, json_string_value (value));
  else if (json_is_real (value) && g_ascii_strtod (fixed.text, NULL) == number)
    g_string_append (cell, fixed.text);
  else
    append_json (cell, value);
}

void
wf_records_add_value (WfRecords *self, const char *key, const json_t *value)
{
  g_autoptr (GString) cell = NULL;

  if (!begin (self, key, value != NULL && !json_is_null (value)))
    return;
  if (self->kind != WF_RECORDS_CSV)
    {
      append_json (self->out, value);
      return;
    }

  cell = g_string_new (NULL);
  if (!json_is_array (value))
    append_csv_item (cell, value);
  for (gsize i = 0; i < json_array_size (value); i++)
    {
      g_string_append (cell, i > 0 ? ";" : "");
      append_csv_item (cell, json_array_get (value, i));
    }
  wf_csv_append_text (self->out, cell->str);
}

void
wf_records_end (WfRecords *self)
{
  Level *level = &self->levels[self->depth];

  if (self->kind == WF_RECORDS_CSV && !level->has_records)
    g_string_insert (self->out, self->header_offset, g_string_append_c (self->header, '\n')->str);
  if (self->kind != WF_RECORDS_CSV)
    g_string_append (self->out, is_spread (self) ? "\n}" : "}");
  if (self->depth == 0)
    g_string_append_c (self->out, '\n');
  *level = (Level){ .has_records = TRUE };
}

void
wf_records_begin_list (WfRecords *self, const char *key)
{
  g_return_if_fail (self->kind != WF_RECORDS_CSV && self->depth + 1 < MAX_DEPTH);

  if (key != NULL)
    begin (self, key, TRUE);
  else
    {
      begin_item (self);
      self->levels[self->depth].has_records = TRUE;
    }
  g_string_append_c (self->out, '[');
  self->levels[++self->depth] = (Level){ 0 };
}

void
wf_records_end_list (WfRecords *self)
{
  if (self->depth == 0)
    return;
  self->depth--;
  g_string_append (self->out, is_spread (self) ? "\n  ]" : "]");
}
