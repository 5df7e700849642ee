#include "input/table/wf-launch-table.h"

#include "base/wf-error.h"
#include "input/table/wf-titles.h"
#include "kernel/wf-report-column.h"

#include <string.h>

typedef struct
{
  WfReader *reader;
  WfCsv *csv;
  int *places; /* For each column of a report, the table's column that is read for it, or -1. */
  int export_place; /* That of WF_EXPORT_KEY, which only our own exports have. */
} Table;

/* A field that can be typed may also go by its label. */
static int
find_place (const WfCsv *csv, const char *key, WfField field)
{
  const int place = wf_csv_find_column (csv, key);

  return place < 0 && field != WF_NO_FIELD && wf_field_has_role (field, WF_ROLES_TYPED)
             ? wf_csv_find_column (csv, wf_field_get_label (field))
             : place;
}

static int
get_place (const Table *self, const char *key)
{
  return self->places[wf_report_column_find (key) - wf_report_columns];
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
    n_fields += wf_field_has_role (field, WF_ROLES_TYPED)
                && find_place (csv, wf_field_get_key (field), field) >= 0;
  if (n_fields != 1)
    return n_fields > 1;

  /* With only one exact title, require another that resembles a field. The loop counts the exact
   * title again, hence the threshold. */
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    n_fields += wf_title_guess_field (wf_csv_get_title (csv, column)) != WF_NO_FIELD;
  return n_fields > 2;
}

static gboolean
is_read (const Table *self, int place)
{
  for (int i = 0; i < wf_n_report_columns; i++)
    if (place >= 0 && self->places[i] == place)
      return TRUE;
  return FALSE;
}

/* Refuses a column that stands twice, and names those that are not read. */
static gboolean
check_titles (const Table *self, GError **error)
{
  /* The launch table template that Warpfit writes has these columns for information only. */
  static const char *const for_people[] = { "block_freedom", "demangled", NULL };
  const WfCsv *csv = self->csv;
  const gboolean is_export = self->export_place >= 0;
  g_autoptr (GPtrArray) ignored = g_ptr_array_new ();
  WfFields read = 0;

  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    {
      const char *title = wf_csv_get_title (csv, column);
      const int first = wf_csv_find_column (csv, title);
      g_autofree char *shown = wf_text_dup_line (title, WF_SHOWN_TITLE_CHARS);
      g_autofree char *key = g_strdelimit (g_ascii_strdown (title, -1), " -", '_');

      if (is_read (self, first) && first != column)
        return wf_refuse (error, "line %d: columns %d and %d are both “%s”", wf_csv_get_line (csv),
                          first + 1, column + 1, shown);
      if (!is_read (self, column) && *title != '\0'
          && (!is_export || wf_report_column_find (key) == NULL)
          && !g_strv_contains (for_people, key))
        g_ptr_array_add (ignored, (gpointer)title);
    }

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    read |= get_place (self, wf_field_get_key (field)) >= 0 ? WF_FIELD_BIT (field) : 0;
  if (!is_export || wf_csv_find_column (csv, WF_RESULTS_KEY) < 0)
    wf_titles_warn (self->reader, wf_csv_get_line (csv), "column", ignored, read);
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
is_not_data (const Table *self)
{
  if (*wf_csv_get_cell (self->csv, 0) == '#' && wf_csv_get_n_cells (self->csv) == 1)
    return TRUE;
  for (int i = 0; i < wf_n_report_columns; i++)
    {
      const char *cell = wf_csv_get_cell (self->csv, self->places[i]);

      if (wf_report_columns[i].field != WF_NO_FIELD && *cell != '\0'
          && !g_str_has_suffix (cell, wf_csv_get_title (self->csv, self->places[i])))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_row (const Table *self, GError **error)
{
  WfReader *reader = self->reader;
  const WfCsv *csv = self->csv;
  const gboolean is_export = self->export_place >= 0;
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

  if (get_place (self, "file") >= 0)
    wf_launch_init (&row);
  for (int i = 0; i < wf_n_report_columns; i++)
    if (self->places[i] >= 0
        && !wf_report_column_parse (
            &wf_report_columns[i], &row, wf_csv_unescape (wf_csv_get_cell (csv, self->places[i])),
            reader->list, is_export ? NULL : reader->options->catalog, error))
      {
        g_prefix_error (error, "line %d, column %d: ", line, self->places[i] + 1);
        return FALSE;
      }
  if (is_export && get_place (self, "bounds_known") < 0)
    wf_launch_migrate_bounds (&row);
  wf_reader_add_row (reader, &row, is_export ? wf_csv_get_cell (csv, self->export_place) : NULL);
  return TRUE;
}

gboolean
wf_launch_table_read (WfReader *reader, WfCsv *csv, GError **error)
{
  g_autofree int *places = g_new (int, wf_n_report_columns);
  const Table self = { reader, csv, places, wf_csv_find_column (csv, WF_EXPORT_KEY) };
  g_autofree gboolean *was_named = g_new0 (gboolean, wf_csv_get_n_columns (csv));
  g_autoptr (GError) cause = NULL;
  guint n_rows = 0;

  for (int i = 0; i < wf_n_report_columns; i++)
    {
      const WfReportColumn *column = &wf_report_columns[i];

      /* In a user's own table, "file" or "line" may mean anything. */
      places[i] = (self.export_place >= 0 ? wf_report_column_is_read (column)
                                          : column->field != WF_NO_FIELD)
                      ? find_place (csv, column->key, column->field)
                      : -1;
    }
  if (!check_titles (&self, error))
    return FALSE;

  while (wf_reader_check (reader, &cause) && wf_csv_next (csv, &cause))
    if (!is_not_data (&self) && check_length (reader, csv, self.export_place))
      {
        check_untitled (reader, csv, was_named);
        if (!read_row (&self, error))
          return FALSE;
        n_rows++;
      }
  if (cause == NULL && n_rows == 0)
    wf_reader_explain (reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: the table has a header but no rows");
  return wf_propagate (error, &cause);
}
