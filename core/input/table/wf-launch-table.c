#include "input/table/wf-launch-table.h"

#include "base/wf-error.h"
#include "input/table/wf-titles.h"
#include "input/wf-row-cells.h"

#include <string.h>

static int
find_cell (const WfCsv *csv, int cell)
{
  const int column = wf_csv_find_column (csv, wf_cell_get_key (cell));

  return column < 0 && cell < WF_N_FIELDS && wf_field_has_role (cell, WF_ROLES_TYPED)
             ? wf_csv_find_column (csv, wf_field_get_label (cell))
             : column;
}

/* Whether @title looks like part of a compiler log. A wrapped log has lines such as "registers, 0
 * stack, 528 bytes smem", which must not be taken for a CSV header. */
static gboolean
is_logged_figure (const char *title)
{
  g_autofree char *key = wf_text_dup_key (title);
  const char *unit = key + strspn (key, "0123456789");

  return g_str_has_suffix (title, "&nbsp") || (unit > key && (*unit == 'b' || *unit == 's'));
}

gboolean
wf_launch_table_is_header (const WfCsv *csv)
{
  int n_fields = 0;

  if (wf_csv_get_n_columns (csv) == 1)
    return wf_csv_get_line (csv) == 1
           && g_ascii_strcasecmp (wf_csv_get_title (csv, 0), "registers") == 0;
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    if (is_logged_figure (wf_csv_get_title (csv, column)))
      return FALSE;
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    n_fields += wf_field_has_role (field, WF_ROLES_TYPED) && find_cell (csv, field) >= 0;
  if (n_fields != 1)
    return n_fields > 1;

  /* With only one exact title, require another that resembles a field. The loop counts the exact
   * title again, hence the threshold. */
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    n_fields += wf_title_guess_field (wf_csv_get_title (csv, column)) != WF_NO_FIELD;
  return n_fields > 2;
}

static gboolean
is_read (const int *columns, int column)
{
  for (int cell = 0; cell < WF_N_CELLS; cell++)
    if (column >= 0 && columns[cell] == column)
      return TRUE;
  return FALSE;
}

/* Refuses a column that stands twice, and names those that are not read. */
static gboolean
check_titles (WfReader *reader, const WfCsv *csv, const int *columns, gboolean is_export,
              GError **error)
{
  /* The launch table template that Warpfit writes has these columns for information only. */
  static const char *const for_people[] = { "block_freedom", "demangled", NULL };
  g_autoptr (json_t) exported = is_export ? wf_titles_dup_exported () : NULL;
  g_autoptr (GPtrArray) ignored = g_ptr_array_new ();
  WfFields read = 0;

  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    {
      const char *title = wf_csv_get_title (csv, column);
      const int first = wf_csv_find_column (csv, title);
      g_autofree char *shown = wf_text_dup_line (title, WF_SHOWN_TITLE_CHARS);
      g_autofree char *key = g_strdelimit (g_ascii_strdown (title, -1), " -", '_');

      if (is_read (columns, first) && first != column)
        return wf_refuse (error, "line %d: columns %d and %d are both “%s”", wf_csv_get_line (csv),
                          first + 1, column + 1, shown);
      if (!is_read (columns, column) && *title != '\0' && json_object_get (exported, key) == NULL
          && !g_strv_contains (for_people, key))
        g_ptr_array_add (ignored, (gpointer)title);
    }

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    read |= columns[field] >= 0 ? WF_FIELD_BIT (field) : 0;
  if (!is_export || wf_csv_find_column (csv, WF_RESULTS_KEY) < 0)
    wf_titles_warn (reader, wf_csv_get_line (csv), "column", ignored, read);
  return TRUE;
}

/* Warns once about each untitled column, and only if it has a value. */
static void
check_untitled (WfReader *reader, const WfCsv *csv, gboolean *was_named)
{
  for (int column = 0; column < MIN (wf_csv_get_n_cells (csv), wf_csv_get_n_columns (csv));
       column++)
    if (!was_named[column] && *wf_csv_get_title (csv, column) == '\0'
        && *wf_csv_get_cell (csv, column) != '\0')
      {
        wf_reader_warn (reader, wf_csv_get_line (csv), "column %d has no title, and is not read",
                        column + 1);
        was_named[column] = TRUE;
      }
}

/* Warns of a row with missing cells, and returns whether to read it. Warpfit's exports write every
 * cell, so a short row there means damage. A user's own table may omit trailing cells. */
static gboolean
check_length (WfReader *reader, const WfCsv *csv, int export_column)
{
  const int line = wf_csv_get_line (csv);

  if (export_column >= 0 && wf_csv_is_unfinished (csv))
    {
      wf_reader_miss (reader, line, "the file is cut short in this row, which is left out");
      return FALSE;
    }
  if (wf_csv_is_unfinished (csv))
    wf_reader_warn (reader, line, "the file ends before this row does, so it may be cut short");
  else if (wf_csv_get_n_cells (csv) <= export_column)
    wf_reader_miss (reader, line, "this row has only %d of its %d cells, so it may be cut short",
                    wf_csv_get_n_cells (csv), wf_csv_get_n_columns (csv));
  return TRUE;
}

/* A comment, a note beside the table, or the header again where two files were joined. */
static gboolean
is_aside (const WfCsv *csv, const int *columns)
{
  const char *first = wf_csv_get_cell (csv, 0);
  int n_stated = 0, n_titles = 0;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      const char *cell = wf_csv_get_cell (csv, columns[field]);

      n_stated += *cell != '\0';
      n_titles += *cell != '\0' && g_str_has_suffix (cell, wf_csv_get_title (csv, columns[field]));
    }
  return n_titles == n_stated || (first[0] == '#' && wf_csv_get_n_cells (csv) == 1);
}

/* Splits the list of sources at ";". A cell that equals @file is a single name, which may itself
 * contain a semicolon. */
static const char *
intern_sources (WfReader *reader, const char *cell, const char *file)
{
  const char *text = wf_csv_unescape (cell);
  g_auto (GStrv) files = g_strsplit (g_strcmp0 (text, file) != 0 ? text : "", ";", -1);

  return wf_cells_intern_sources ((const char *const *)files, reader->list);
}

static gboolean
read_tuning (WfReader *reader, const char *cell, WfLaunch *row, GError **error)
{
  g_autoptr (json_t) value = NULL;

  if (*cell == '\0')
    return TRUE;
  value = wf_json_parse_object (cell, strlen (cell), error);
  return value != NULL && wf_cells_read_tuning (value, reader->list, row, error);
}

static gboolean
read_row (WfReader *reader, const WfCsv *csv, const int *columns, int export_column, GError **error)
{
  const gboolean is_export = export_column >= 0;
  const int line = wf_csv_get_line (csv);
  WfLaunch row = wf_reader_start_launch (reader, line);

  for (int column = wf_csv_get_n_columns (csv); column < wf_csv_get_n_cells (csv); column++)
    if (*wf_csv_get_cell (csv, column) != '\0')
      return wf_refuse (error,
                        "line %d, column %d: the header has only %d columns; a value that holds "
                        "the separator needs quotes around it",
                        line, column + 1, wf_csv_get_n_columns (csv));

  if (!is_export && g_str_equal (wf_csv_get_cell (csv, 0), "Total"))
    {
      wf_reader_warn (reader, line, "this row looks like a total, and is left out");
      return TRUE;
    }

  if (columns[WF_CELL_FILE] >= 0)
    wf_launch_init (&row);
  for (int cell = 0; cell < WF_CELL_SOURCES; cell++)
    if (columns[cell] >= 0
        && !wf_cell_parse (cell, &row, wf_csv_unescape (wf_csv_get_cell (csv, columns[cell])),
                           is_export ? NULL : reader->options->catalog, error))
      {
        g_prefix_error (error, "line %d, column %d: ", line, columns[cell] + 1);
        return FALSE;
      }
  if (!read_tuning (reader, wf_csv_get_cell (csv, columns[WF_CELL_TUNING]), &row, error))
    {
      g_prefix_error (error, "line %d, column %d: ", line, columns[WF_CELL_TUNING] + 1);
      return FALSE;
    }
  if (is_export && columns[WF_CELL_BOUNDS_KNOWN] < 0)
    wf_cells_infer_bounds_known (&row);
  row.sources
      = intern_sources (reader, wf_csv_get_cell (csv, columns[WF_CELL_SOURCES]), row.location.file);
  wf_reader_add_row (reader, &row, is_export ? wf_csv_get_cell (csv, export_column) : NULL);
  return TRUE;
}

gboolean
wf_launch_table_read (WfReader *reader, WfCsv *csv, GError **error)
{
  const int export_column = wf_csv_find_column (csv, WF_EXPORT_KEY);
  const gboolean is_export = export_column >= 0;
  g_autofree gboolean *was_named = g_new0 (gboolean, wf_csv_get_n_columns (csv));
  g_autoptr (GError) cause = NULL;
  int columns[WF_N_CELLS];
  guint n_rows = 0;

  /* In a user's own table, "file" or "line" may mean anything. */
  for (int cell = 0; cell < WF_N_CELLS; cell++)
    columns[cell] = is_export || cell < WF_N_FIELDS ? find_cell (csv, cell) : -1;
  if (!check_titles (reader, csv, columns, is_export, error))
    return FALSE;

  while (wf_reader_check (reader, &cause) && wf_csv_next (csv, &cause))
    if (!is_aside (csv, columns) && check_length (reader, csv, export_column))
      {
        check_untitled (reader, csv, was_named);
        if (!read_row (reader, csv, columns, export_column, error))
          return FALSE;
        n_rows++;
      }
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (n_rows == 0)
    wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: the table has a header but no rows");
  return TRUE;
}
