#include "input/table/wf-report-json.h"

#include "base/wf-error.h"
#include "input/wf-row-cells.h"

#include <string.h>

#define SNIFFED_BYTES 4096

/* A value as a CSV cell would spell it; NULL for an array or an object. */
static const char *
spell (const json_t *value, WfWord *scratch)
{
  switch (json_typeof (value))
    {
    case JSON_STRING:
      return json_string_value (value);
    case JSON_INTEGER:
      g_snprintf (scratch->text, sizeof scratch->text, "%" JSON_INTEGER_FORMAT,
                  json_integer_value (value));
      return scratch->text;
    case JSON_REAL:
      return g_ascii_formatd (scratch->text, sizeof scratch->text, "%.15g",
                              json_real_value (value));
    case JSON_TRUE:
      return "true";
    case JSON_FALSE:
      return "false";
    case JSON_NULL:
      return "";
    default:
      return NULL;
    }
}

gboolean
wf_json_read_use (WfMembers row, const WfCatalog *catalog, WfUse *out_use, GError **error)
{
  WfUse use;

  if (row.columns == NULL && !json_is_object (row.values))
    return wf_refuse (error, "expected an object");

  wf_use_init (&use);
  for (int cell = 0; cell < WF_CELL_SOURCES; cell++)
    {
      const json_t *value = wf_members_get (row, wf_cell_get_key (cell));
      const gboolean is_kept
          = cell == WF_FIELD_NAME || cell == WF_CELL_COMPILER_MESSAGES || cell == WF_CELL_FILE;
      WfWord scratch;
      const char *text = value != NULL ? spell (value, &scratch) : "";

      if (text == NULL || (is_kept && text == scratch.text))
        return wf_refuse (error, "%s: expected %s", wf_cell_get_key (cell),
                          is_kept ? "a string" : "a single value");
      if (*text != '\0' && !wf_cell_parse (cell, &use, text, catalog, error))
        return FALSE;
    }
  if (wf_members_get (row, "smem_is_approximate") != NULL
      && wf_members_get (row, "bounds_known") == NULL)
    wf_cells_infer_bounds_known (&use);
  *out_use = use;
  return TRUE;
}

const char *
wf_json_intern_sources (WfMembers row, WfUseList *list)
{
  g_auto (GStrv) files = wf_members_dup_texts (row, wf_cell_get_key (WF_CELL_SOURCES));

  return wf_cells_intern_sources ((const char *const *)files, list);
}

static const char *
skip_space (const char *p, const char *end)
{
  while (p < end && g_ascii_isspace (*p))
    p++;
  return p;
}

gboolean
wf_json_is_ours (const char *text, gsize length)
{
  static const char *const keys[] = { "\"schema\"", "\"kernels\"", "\"registers\"", "\"threads\"" };
  const char *end = text + MIN (length, SNIFFED_BYTES);
  const char *p = skip_space (text, end);

  if (p < end && *p == '[')
    p = skip_space (p + 1, end);
  for (gsize i = 0; i < G_N_ELEMENTS (keys) && p < end && *p == '{'; i++)
    if (memmem (p, end - p, keys[i], strlen (keys[i])) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
read_row (WfReader *reader, const json_t *row, int line, guint *n_rows, GError **error)
{
  const gboolean is_export = json_object_get (row, WF_EXPORT_KEY) != NULL;
  WfUse use;

  ++*n_rows;
  if (!wf_progress_check (reader->options->progress, error))
    return FALSE;
  if (!wf_json_read_use (WF_MEMBERS (row), is_export ? NULL : reader->options->catalog, &use,
                         error))
    {
      g_prefix_error (error, "kernel %u: ", *n_rows);
      return FALSE;
    }
  if (json_object_get (row, "file") == NULL)
    {
      use.location.file = reader->file;
      use.location.line = line;
    }
  use.sources = wf_json_intern_sources (WF_MEMBERS (row), reader->list);
  wf_reader_add_row (reader, &use, is_export);
  return TRUE;
}

/* A report, a bare array of rows, or one of JSON lines: a row, or what stands around the rows. */
static gboolean
read_value (WfReader *reader, const json_t *value, int line, guint *n_rows, GError **error)
{
  const json_t *rows = json_is_array (value) ? value : json_object_get (value, "kernels");

  if (!wf_members_check_schema (WF_MEMBERS (value), FALSE, error))
    return FALSE;
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!read_row (reader, json_array_get (rows, i), 0, n_rows, error))
      return FALSE;
  if (json_object_get (value, "registers") != NULL || json_object_get (value, "threads") != NULL)
    return read_row (reader, value, line, n_rows, error);
  return TRUE;
}

gboolean
wf_json_read (WfReader *reader, const char *text, gsize length, GError **error)
{
  const char *end = text + length, *counted = text;
  guint n_rows = 0;
  int line = 1;

  for (const char *p = skip_space (text, end); p < end; p = skip_space (p, end))
    {
      WfJsonPlace place;
      g_autoptr (json_t) value = wf_json_parse (p, end - p, JSON_DISABLE_EOF_CHECK, &place, error);

      for (; counted < p; counted++)
        line += *counted == '\n';
      if (value == NULL)
        {
          g_prefix_error (error, "line %d: broken JSON: ", line + place.line - 1);
          return FALSE;
        }
      if (!read_value (reader, value, line, &n_rows, error))
        return FALSE;
      p += place.offset;
    }
  if (n_rows == 0)
    wf_reader_explain (reader, WF_REMEDY_NONE, "no kernel found: this JSON lists none");
  return TRUE;
}
