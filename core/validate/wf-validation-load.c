#include "validate/wf-validation-load.h"

#include "base/wf-csv.h"
#include "base/wf-error.h"
#include "kernel/wf-field.h"

#include <string.h>

#define SNIFFED_BYTES 4096

/* A key that only the header of a validation has. */
#define MARK "device_arch"

static gboolean
is_header (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "schema") >= 0 && wf_csv_find_column (csv, "summary") >= 0;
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
wf_validation_sniff (const char *bytes, gsize length)
{
  g_autoptr (WfCsv) csv = NULL;

  length = MIN (length, SNIFFED_BYTES);
  if (find_object (bytes, length) != NULL)
    return g_strstr_len (bytes, length, "\"" MARK "\":") != NULL;
  csv = wf_csv_new (bytes, length, is_header);
  return csv != NULL && wf_csv_find_column (csv, MARK) >= 0;
}

static gboolean
load_lines (WfValidation *self, const char *start, const char *end, GError **error)
{
  for (int number = 1; start < end; number++)
    {
      const char *stop = memchr (start, '\n', end - start);
      g_autofree char *line = g_strndup (start, (stop != NULL ? stop : end) - start);
      g_autoptr (GError) cause = NULL;

      /* A stream may have been cut in the middle of its last line. */
      if (!wf_validation_feed (self, line, &cause) && (stop != NULL || number == 1))
        return wf_refuse (error, "line %d: %s", number, cause->message);
      start = stop != NULL ? stop + 1 : end;
    }
  return TRUE;
}

/* Moves the members that @keys name from @object into a new one. */
static json_t *
split_off (json_t *object, const char *const *keys)
{
  json_t *part = json_object ();

  for (; *keys != NULL; keys++)
    if (json_object_set (part, *keys, json_object_get (object, *keys)) == 0)
      json_object_del (object, *keys);
  return part;
}

static gboolean
closes_run (const json_t *summary)
{
  return wf_members_get_text (WF_MEMBERS (summary), "summary") != NULL;
}

/* Loads a run that was saved as one JSON object, which has the members of the header and the
 * summary, and a list of the rows. */
static gboolean
load_document (WfValidation *self, json_t *document, GError **error)
{
  g_autoptr (json_t) summary = split_off (document, wf_validation_summary_keys);
  g_autoptr (json_t) header = json_copy (document);
  const json_t *rows;

  if (!wf_validation_take (self, header, error))
    return FALSE;
  rows = json_object_get (document, wf_validation_get_rows_key (self));
  json_object_del (header, wf_validation_get_rows_key (self));
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_validation_take (self, json_array_get (rows, i), error))
      {
        g_prefix_error (error, "row %" G_GSIZE_FORMAT ": ", i + 1);
        return FALSE;
      }
  return !closes_run (summary) || wf_validation_take (self, summary, error);
}

static gboolean
load_json (WfValidation *self, const char *start, const char *end, GError **error)
{
  const char *stop = memchr (start, '\n', end - start);
  g_autoptr (GError) cause = NULL;
  g_autoptr (json_t) document = wf_json_parse_object (start, end - start, &cause);
  g_autoptr (json_t) first_line = NULL;

  if (document != NULL)
    return load_document (self, document, error);
  first_line = wf_json_parse_object (start, (stop != NULL ? stop : end) - start, NULL);
  if (first_line == NULL)
    return wf_refuse (error, "%s", cause->message);
  return load_lines (self, start, end, error);
}

static json_t *
guess_value (const char *cell)
{
  json_t *value = wf_json_parse (cell, strlen (cell), NULL, NULL);

  if (json_is_number (value) || json_is_boolean (value))
    return value;
  json_decref (value);
  return json_string (wf_csv_unescape (cell));
}

/* Items are separated by semicolons. A sentence may contain one, so sentences are split only where
 * a semicolon follows a full stop. */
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

/* A cell has no type of its own, so its @key decides how it is read. */
static json_t *
read_cell (const char *key, const char *cell)
{
  static const char *const texts[]
      = { "demangled", "file",        "compiler_messages", "version", "device",
          "driver",    "driver_cuda", "runtime_cuda",      NULL };
  static const char *const lists[]
      = { "limiters", "shortlist", "findings", "severities", "sources", "spill_sites", NULL };
  const gboolean has_sentences
      = g_str_equal (key, "notes") || g_str_equal (key, "table_differences");
  gboolean is_text = g_strv_contains (texts, key);

  if (has_sentences || g_strv_contains (lists, key)
      || (*cell != '\0' && g_str_equal (key, "next_launch_bounds")))
    return read_list (wf_csv_unescape (cell), has_sentences);
  if (*cell == '\0')
    return json_null ();
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    is_text |= g_str_equal (key, wf_field_get_key (field)) && !wf_field_is_number (field);
  return is_text ? json_string (wf_csv_unescape (cell)) : guess_value (cell);
}

/* In CSV, every line repeats the columns of the run's header, and one line has the summary. */
static gboolean
load_csv (WfValidation *self, WfCsv *csv, GError **error)
{
  g_autoptr (json_t) closing = NULL;
  g_autoptr (GError) cause = NULL;

  while (wf_csv_next (csv, &cause))
    {
      g_autoptr (json_t) row = json_object ();
      g_autoptr (json_t) header = NULL;
      g_autoptr (json_t) summary = NULL;

      /* The file was cut here, so the run stays incomplete. */
      if (wf_csv_is_unfinished (csv))
        return TRUE;
      for (int i = 0; i < wf_csv_get_n_columns (csv); i++)
        {
          const char *key = wf_csv_get_title (csv, i);

          json_object_set_new (row, key, read_cell (key, wf_csv_get_cell (csv, i)));
        }
      header = split_off (row, wf_validation_header_keys);
      summary = split_off (row, wf_validation_summary_keys);
      if ((self->state == WF_VALIDATION_EMPTY && !wf_validation_take (self, header, &cause))
          || (json_object_size (row) > 0 && !wf_validation_take (self, row, &cause)))
        return wf_refuse (error, "line %d: %s", wf_csv_get_line (csv), cause->message);
      if (closing == NULL && closes_run (summary))
        closing = g_steal_pointer (&summary);
    }
  if (cause != NULL)
    return wf_refuse (error, "%s", cause->message);
  return closing == NULL || wf_validation_take (self, closing, error);
}

WfValidation *
wf_validation_load (const char *bytes, gsize length, GError **error)
{
  const char *object = find_object (bytes, length);
  g_autoptr (WfCsv) csv = object == NULL ? wf_csv_new (bytes, length, is_header) : NULL;
  g_autoptr (WfValidation) self = wf_validation_new ();

  if ((object != NULL && !load_json (self, object, bytes + length, error))
      || (csv != NULL && !load_csv (self, csv, error)))
    return NULL;
  if (self->state != WF_VALIDATION_EMPTY)
    return g_steal_pointer (&self);
  wf_refuse (error, "these are not results saved by “warpfit validate”");
  return NULL;
}
