#include "input/table/wf-report-json.h"

#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "hardware/wf-arch-table.h"
#include "input/table/wf-titles.h"
#include "kernel/wf-report-column.h"

#include <string.h>

#define SNIFFED_BYTES 4096
#define MAX_NAMED_KEYS 1000
#define MAX_DERIVED_ARCHS 16

static gboolean
read_launch (WfMembers row, WfLaunchList *list, const WfCatalog *catalog, WfLaunch *launch,
             GError **error)
{
  if (row.columns == NULL && !json_is_object (row.values))
    return wf_refuse (error, "expected an object");

  wf_launch_init (launch);
  for (const WfReportColumn *column = wf_report_columns; column->key != NULL; column++)
    if (wf_report_column_is_read (column)
        && !wf_report_column_read (column, launch, wf_members_get (row, column->key), list, catalog,
                                   error))
      return FALSE;
  if (wf_members_get (row, "smem_is_approximate") != NULL
      && wf_members_get (row, "bounds_known") == NULL)
    wf_launch_migrate_bounds (launch);
  return TRUE;
}

gboolean
wf_json_read_launch (WfMembers row, const WfCatalog *catalog, WfLaunch *out_launch, GError **error)
{
  return read_launch (row, NULL, catalog, out_launch, error);
}

gboolean
wf_json_add_launch (WfMembers row, WfLaunchList *list, GError **error)
{
  WfLaunch launch;

  if (!read_launch (row, list, NULL, &launch, error))
    return FALSE;
  wf_launch_list_add (list, &launch);
  return TRUE;
}

gboolean
wf_json_is_ours (const char *text, gsize length)
{
  return wf_bytes_start_like (text, MIN (length, SNIFFED_BYTES),
                              "\\s*+\\[?\\s*+\\{.*?\"(?:schema|kernels|registers|threads)\"");
}

typedef struct
{
  WfJsonStream stream;
  WfReader *reader;
  guint n_rows;
  WfRank rank; /* That of a saved trace. */

  json_t *ignored; /* Those of the rows' keys that are not read, as the keys of an object. */
  WfFields read;
} Reading;

static void
note_keys (Reading *self, const json_t *row, gboolean is_export)
{
  const char *key;
  json_t *value;

  if (is_export && json_object_get (row, WF_RESULTS_KEY) != NULL)
    return;
  json_object_foreach ((json_t *)row, key, value)
    {
      const WfReportColumn *column = wf_report_column_find (key);

      if (column != NULL && column->field != WF_NO_FIELD)
        self->read |= WF_FIELD_BIT (column->field);
      if ((column == NULL || !(is_export || wf_report_column_is_read (column)))
          && json_object_size (self->ignored) < MAX_NAMED_KEYS && !g_str_equal (key, "schema"))
        json_object_set_new (self->ignored, key, json_null ());
    }
}

static void
warn_of_keys (const Reading *self)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  const char *key;
  json_t *value;

  json_object_foreach (self->ignored, key, value)
    {
      g_ptr_array_add (keys, (gpointer)key);
    }
  wf_titles_warn (self->reader, 0, "key", keys, self->read);
}

static gboolean
read_row (Reading *self, const json_t *row, int line, GError **error)
{
  const json_t *target = json_object_get (row, WF_EXPORT_KEY);
  const gboolean is_export = target != NULL;
  WfReader *reader = self->reader;
  WfLaunch launch;

  self->n_rows++;
  if (!wf_reader_check (reader, error))
    return FALSE;
  if (!read_launch (WF_MEMBERS (row), reader->list, is_export ? NULL : reader->options->catalog,
                    &launch, error))
    {
      g_prefix_error (error, "kernel %u: ", self->n_rows);
      return FALSE;
    }
  if (json_object_get (row, "file") == NULL)
    {
      launch.location.file = reader->file;
      launch.location.line = line;
    }
  note_keys (self, row, is_export);
  wf_reader_add_row (reader, &launch,
                     json_is_string (target) ? json_string_value (target)
                     : is_export             ? ""
                                             : NULL);
  return TRUE;
}

/* Besides the kernels, this restores the report's gaps, because a baseline saved from incomplete
 * input is still incomplete. */
static gboolean
take_item (WfJsonStream *stream, const json_t *before, const char *key, const json_t *item,
           GError **error)
{
  Reading *self = (Reading *)stream;

  if (g_str_equal (key, "kernels"))
    return wf_members_check_schema (WF_MEMBERS (before), FALSE, error)
           && read_row (self, item, 0, error);
  if (g_str_equal (key, "gaps") && json_is_string (item))
    wf_reader_miss (self->reader, 0, "saved from an incomplete input: %s",
                    json_string_value (item));
  return TRUE;
}

gboolean
wf_json_adopt_archs (WfMembers document, const WfCatalog *catalog, GError **error)
{
  g_auto (GStrv) tables = wf_members_dup_texts (document, "derived_archs");
  g_autoptr (GArray) archs = g_array_new (FALSE, FALSE, sizeof (WfArch));

  for (gsize i = 0; tables[i] != NULL && i < MAX_DERIVED_ARCHS; i++)
    if (!wf_arch_table_read (archs, tables[i], strlen (tables[i]), error))
      {
        g_prefix_error (error, "derived_archs: ");
        return FALSE;
      }
  WF_FOREACH (const WfArch, arch, archs)
    wf_catalog_adopt (catalog, arch);
  return TRUE;
}

/* Reads one top-level value: a report, a bare array of rows, or one line of JSON Lines, which may
 * be a row, a header or a summary. */
static gboolean
read_value (Reading *self, int line, GError **error)
{
  g_autoptr (json_t) value = wf_json_stream_parse (&self->stream, error);

  if (value == NULL || !wf_members_check_schema (WF_MEMBERS (value), FALSE, error)
      || !wf_json_adopt_archs (WF_MEMBERS (value), self->reader->options->catalog, error))
    return FALSE;
  wf_launch_list_set_source_tuning (self->reader->list, json_object_get (value, "source_tuning"));
  self->rank = (WfRank){ MAX (wf_members_get_int (WF_MEMBERS (value), "rank"), WF_UNKNOWN),
                         MAX (wf_members_get_int (WF_MEMBERS (value), "rank_count"), 0) };
  if (json_object_get (value, "registers") != NULL || json_object_get (value, "threads") != NULL
      || json_object_get (value, "name") != NULL)
    return read_row (self, value, line, error);
  return TRUE;
}

gboolean
wf_json_read (WfReader *reader, const char *text, gsize length, GError **error)
{
  static const char *const lists[] = { "kernels",  "warnings",     "gaps",       "violations",
                                       "what_ifs", "measurements", "read_files", NULL };
  g_autoptr (json_t) ignored = json_object ();
  Reading self = {
    { text, text + length, lists, take_item }, reader, .rank = WF_NO_RANK, .ignored = ignored
  };
  int line = 1;

  while (wf_json_stream_has_more (&self.stream))
    {
      line += wf_text_count_lines (text, self.stream.next);
      text = self.stream.next;
      if (read_value (&self, line, error))
        continue;
      if (self.stream.is_broken)
        g_prefix_error (
            error, "line %d: broken JSON: ", line + wf_text_count_lines (text, self.stream.next));
      return FALSE;
    }
  warn_of_keys (&self);
  if (self.n_rows == 0 && self.rank.index != WF_UNKNOWN)
    wf_reader_add_idle_rank (reader, self.rank);
  else if (self.n_rows == 0)
    wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: this JSON lists none");
  return TRUE;
}
