#include "input/table/wf-report-json.h"

#include "base/wf-error.h"
#include "base/wf-json-stream.h"
#include "base/wf-limits.h"
#include "hardware/wf-arch-table.h"
#include "input/table/wf-titles.h"
#include "input/wf-row-cells.h"
#include "kernel/wf-spill-sites.h"

#include <string.h>

#define SNIFFED_BYTES 4096
#define MAX_NAMED_KEYS 1000
#define MAX_DERIVED_ARCHS 16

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
wf_json_read_launch (WfMembers row, const WfCatalog *catalog, WfLaunch *out_launch, GError **error)
{
  WfLaunch launch;

  if (row.columns == NULL && !json_is_object (row.values))
    return wf_refuse (error, "expected an object");

  wf_launch_init (&launch);
  for (int cell = 0; cell < WF_CELL_SPILL_SITES; cell++)
    {
      const json_t *value = wf_members_get (row, wf_cell_get_key (cell));
      const gboolean is_kept
          = cell == WF_FIELD_NAME || cell == WF_CELL_COMPILER_MESSAGES || cell == WF_CELL_FILE;
      WfWord scratch;
      const char *text = value != NULL ? spell (value, &scratch) : "";

      if (text == NULL || (is_kept && text == scratch.text))
        return wf_refuse (error, "%s: expected %s", wf_cell_get_key (cell),
                          is_kept ? "a string" : "a single value");
      if (*text != '\0' && !wf_cell_parse (cell, &launch, text, catalog, error))
        return FALSE;
    }
  if (wf_members_get (row, "smem_is_approximate") != NULL
      && wf_members_get (row, "bounds_known") == NULL)
    wf_cells_infer_bounds_known (&launch);
  *out_launch = launch;
  return TRUE;
}

static char *
dup_spill_sites (const json_t *items)
{
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (WfSpillSite));
  gsize room = WF_MAX_RECORD_BYTES;

  for (gsize i = 0; i < json_array_size (items); i++)
    {
      const WfMembers item = WF_MEMBERS (json_array_get (items, i));
      const WfSpillSite site
          = { wf_members_get_text (item, "file"), wf_members_get_int (item, "line"),
              wf_members_get_int (item, "instructions") };

      if (site.file != NULL && site.line > 0 && site.instructions > 0)
        g_array_append_val (sites, site);
    }
  return wf_spill_sites_dup_text (sites, &room);
}

static gboolean
read_lists (WfMembers row, WfLaunchList *list, WfLaunch *launch, GError **error)
{
  g_auto (GStrv) files = wf_members_dup_texts (row, wf_cell_get_key (WF_CELL_SOURCES));
  g_autofree char *sites
      = dup_spill_sites (wf_members_get (row, wf_cell_get_key (WF_CELL_SPILL_SITES)));

  launch->sources = wf_cells_intern_sources ((const char *const *)files, list);
  launch->build.spill_sites = wf_launch_list_intern (list, sites);
  return wf_cells_read_tuning (wf_members_get (row, wf_cell_get_key (WF_CELL_TUNING)), list, launch,
                               error);
}

gboolean
wf_json_add_launch (WfMembers row, WfLaunchList *list, GError **error)
{
  WfLaunch launch;

  if (!wf_json_read_launch (row, NULL, &launch, error) || !read_lists (row, list, &launch, error))
    return FALSE;
  wf_launch_list_add (list, &launch);
  return TRUE;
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

typedef struct
{
  WfJsonStream stream;
  WfReader *reader;
  guint n_rows;

  json_t *exported; /* The keys that a row of an exported report may have. */
  json_t *ignored;  /* Those of the rows' keys that are not read, as the keys of an object. */
  WfFields read;
} Reading;

static gboolean
is_cell (const char *key)
{
  for (int cell = 0; cell < WF_N_CELLS; cell++)
    if (g_str_equal (key, wf_cell_get_key (cell)))
      return TRUE;
  return FALSE;
}

static void
note_keys (Reading *self, const json_t *row, gboolean is_export)
{
  const char *key;
  json_t *value;

  if (is_export && json_object_get (row, WF_RESULTS_KEY) != NULL)
    return;
  json_object_foreach ((json_t *)row, key, value)
    {
      if (json_object_size (self->ignored) < MAX_NAMED_KEYS && !g_str_equal (key, "schema")
          && (is_export ? json_object_get (self->exported, key) == NULL : !is_cell (key)))
        json_object_set_new (self->ignored, key, json_null ());
    }
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (!(self->read & WF_FIELD_BIT (field))
        && json_object_get (row, wf_field_get_key (field)) != NULL)
      self->read |= WF_FIELD_BIT (field);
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
  if (!wf_json_read_launch (WF_MEMBERS (row), is_export ? NULL : reader->options->catalog, &launch,
                            error)
      || !read_lists (WF_MEMBERS (row), reader->list, &launch, error))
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

/* A saved trace includes architecture rows for any GPU that the built-in table lacked. This adds
 * them to the catalog. */
static gboolean
adopt_archs (const WfReader *reader, WfMembers document, GError **error)
{
  g_auto (GStrv) tables = wf_members_dup_texts (document, "derived_archs");
  g_autoptr (GArray) archs = g_array_new (FALSE, FALSE, sizeof (WfArch));

  for (gsize i = 0; tables[i] != NULL && i < MAX_DERIVED_ARCHS; i++)
    if (!wf_arch_table_read (archs, tables[i], strlen (tables[i]), error))
      {
        g_prefix_error (error, "derived_archs: ");
        return FALSE;
      }
  for (guint i = 0; i < archs->len; i++)
    wf_catalog_adopt (reader->options->catalog, &g_array_index (archs, WfArch, i));
  return TRUE;
}

/* Reads one top-level value: a report, a bare array of rows, or one line of JSON Lines, which may
 * be a row, a header or a summary. */
static gboolean
read_value (Reading *self, int line, GError **error)
{
  g_autoptr (json_t) value = wf_json_stream_parse (&self->stream, error);

  if (value == NULL || !wf_members_check_schema (WF_MEMBERS (value), FALSE, error)
      || !adopt_archs (self->reader, WF_MEMBERS (value), error))
    return FALSE;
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
  g_autoptr (json_t) exported = wf_titles_dup_exported ();
  g_autoptr (json_t) ignored = json_object ();
  Reading self = {
    { text, text + length, lists, take_item }, reader, .exported = exported, .ignored = ignored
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
  if (self.n_rows == 0)
    wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: this JSON lists none");
  return TRUE;
}
