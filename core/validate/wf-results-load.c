/* Opens saved results. */

#include "validate/wf-measure-private.h"

#include "base/wf-csv.h"
#include "base/wf-error.h"
#include "base/wf-text.h"
#include "model/wf-field.h"

#include <string.h>

#define SNIFFED_BYTES 4096

static gboolean
is_header (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "validation") >= 0
         && wf_csv_find_column (csv, "device_arch") >= 0;
}

/* Where the JSON object starts, or NULL if this is something else. */
static const char *
find_object (const char *bytes, gsize length)
{
  const char *p = bytes + wf_text_get_bom_length (bytes, length), *end = bytes + length;

  while (p < end && g_ascii_isspace (*p))
    p++;
  return p < end && *p == '{' ? p : NULL;
}

gboolean
wf_results_sniff (const char *bytes, gsize length)
{
  g_autoptr (WfCsv) csv = NULL;

  length = MIN (length, SNIFFED_BYTES);
  if (find_object (bytes, length) != NULL)
    return g_strstr_len (bytes, length, "\"device_arch\":") != NULL;
  csv = wf_csv_new (bytes, length, is_header);
  return csv != NULL;
}

static gboolean
load_lines (WfResults *self, const char *start, const char *end, GError **error)
{
  for (int number = 1; start < end; number++)
    {
      const char *stop = memchr (start, '\n', end - start);
      g_autofree char *line = g_strndup (start, (stop != NULL ? stop : end) - start);
      g_autoptr (GError) cause = NULL;

      /* A stream may have been cut in the middle of its last line. */
      if (!wf_results_feed (self, line, &cause) && (stop != NULL || number == 1))
        return wf_refuse (error, "line %d: %s", number, cause->message);
      start = stop != NULL ? stop + 1 : end;
    }
  return TRUE;
}

static gboolean
load_document (WfResults *self, const json_t *document, GError **error)
{
  const json_t *rows;

  if (!wf_results_read_opening (self, document, error))
    return FALSE;
  rows = json_object_get (document, self->mode == WF_MODE_LATENCY ? "points" : "kernels");
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_results_read_row (self, json_array_get (rows, i), NULL, error))
      {
        g_prefix_error (error, "row %" G_GSIZE_FORMAT ": ", i + 1);
        return FALSE;
      }
  if (wf_member_get_text (document, "summary") != NULL)
    wf_results_read_closing (self, document);
  return TRUE;
}

static gboolean
load_json (WfResults *self, const char *start, const char *end, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (json_t) document = wf_member_parse (start, end - start, &cause);
  const char *stop = memchr (start, '\n', end - start);
  g_autoptr (json_t) first_line = NULL;

  if (document != NULL)
    return load_document (self, document, error);
  first_line = wf_member_parse (start, (stop != NULL ? stop : end) - start, NULL);
  if (first_line == NULL)
    return wf_refuse (error, "%s", cause->message);
  return load_lines (self, start, end, error);
}

/* Columns whose text may look like a number. */
static gboolean
holds_text (const char *key)
{
  static const char *const keys[]
      = { "demangled", "file",        "compiler_messages", "version", "device",
          "driver",    "driver_cuda", "runtime_cuda",      NULL };

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (g_str_equal (key, wf_field_get_key (field)))
      return !wf_field_is_number (field);
  return g_strv_contains (keys, key);
}

static json_t *
guess_value (const char *cell)
{
  json_t *value = json_loads (cell, JSON_DECODE_ANY, NULL);

  if (json_is_number (value) || json_is_boolean (value))
    return value;
  json_decref (value);
  return json_string (wf_csv_unescape (cell));
}

/* A sentence may hold a semicolon of its own, but not right after a full stop. */
static json_t *
read_list (const char *cell, gboolean of_sentences)
{
  g_auto (GStrv) items = g_strsplit (cell, of_sentences ? ".;" : ";", -1);
  json_t *list = json_array ();

  for (gsize i = 0; items[i] != NULL; i++)
    {
      g_autofree char *item
          = g_strconcat (items[i], of_sentences && items[i + 1] != NULL ? "." : "", NULL);

      json_array_append_new (list, guess_value (item));
    }
  return list;
}

static json_t *
read_cell (const char *key, const char *cell)
{
  static const char *const words[] = { "limiters", "shortlist", "findings", NULL };
  static const char *const sentences[] = { "notes", "table_differences", NULL };

  if (g_strv_contains (words, key) || g_strv_contains (sentences, key)
      || (*cell != '\0' && g_str_equal (key, "next_launch_bounds")))
    return read_list (cell, g_strv_contains (sentences, key));
  if (*cell == '\0')
    return json_null ();
  return holds_text (key) ? json_string (wf_csv_unescape (cell)) : guess_value (cell);
}

/* An object with the keys of the stream's first and last line. */
static json_t *
list_run_keys (const WfResults *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, text);

  wf_results_add_opening (self, records);
  wf_results_add_closing (self, records);
  wf_records_end (records);
  return wf_member_parse (text->str, text->len, NULL);
}

/* Every row describes the run, and one of them closes it. */
static gboolean
load_csv (WfResults *self, WfCsv *csv, GError **error)
{
  g_autoptr (json_t) run_keys = list_run_keys (self);
  g_autoptr (json_t) closing = NULL;
  g_autoptr (GError) cause = NULL;

  while (wf_csv_next (csv, &cause))
    {
      g_autoptr (json_t) run = json_object ();
      g_autoptr (json_t) row = json_object ();

      for (int i = 0; i < wf_csv_get_n_columns (csv); i++)
        {
          const char *key = wf_csv_get_title (csv, i);

          json_object_set_new (json_object_get (run_keys, key) != NULL ? run : row, key,
                               read_cell (key, wf_csv_get_cell (csv, i)));
        }
      if ((self->state == WF_RESULTS_EMPTY && !wf_results_read_opening (self, run, &cause))
          || (json_object_size (row) > 0 && !wf_results_read_row (self, row, NULL, &cause)))
        return wf_refuse (error, "line %d: %s", wf_csv_get_line (csv), cause->message);
      if (closing == NULL && wf_member_get_text (run, "summary") != NULL)
        closing = g_steal_pointer (&run);
    }
  if (closing != NULL)
    wf_results_read_closing (self, closing);
  return cause == NULL || wf_refuse (error, "%s", cause->message);
}

WfResults *
wf_results_load (const char *bytes, gsize length, GError **error)
{
  g_autoptr (WfResults) self = wf_results_new ();
  const char *object = find_object (bytes, length);
  g_autoptr (WfCsv) csv = object == NULL ? wf_csv_new (bytes, length, is_header) : NULL;

  if ((object != NULL && !load_json (self, object, bytes + length, error))
      || (csv != NULL && !load_csv (self, csv, error)))
    return NULL;
  if (self->state == WF_RESULTS_EMPTY)
    {
      wf_refuse (error, "these are not results saved by “warpfit validate”");
      return NULL;
    }
  return g_steal_pointer (&self);
}
