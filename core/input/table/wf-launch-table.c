#include "input/table/wf-launch-table.h"

#include "base/wf-error.h"
#include "input/wf-row-cells.h"

#include <string.h>

#define MAX_TITLE_CHARS 40
#define NO_FIELD WF_N_FIELDS

/* What people call the fields, where that is more than a slip of the finger away. */
static const struct
{
  const char *key;
  WfField field;
} nicknames[] = {
  { "kernel", WF_FIELD_NAME },
  { "kernelname", WF_FIELD_NAME },
  { "function", WF_FIELD_NAME },
  { "sm", WF_FIELD_ARCH },
  { "cc", WF_FIELD_ARCH },
  { "computecapability", WF_FIELD_ARCH },
  { "device", WF_FIELD_GPU },
  { "block", WF_FIELD_THREADS },
  { "blocksize", WF_FIELD_THREADS },
  { "blockdim", WF_FIELD_THREADS },
  { "numthreads", WF_FIELD_THREADS },
  { "reg", WF_FIELD_REGISTERS },
  { "regs", WF_FIELD_REGISTERS },
  { "numregs", WF_FIELD_REGISTERS },
  { "regsperthread", WF_FIELD_REGISTERS },
  { "smem", WF_FIELD_STATIC_SMEM },
  { "shmem", WF_FIELD_STATIC_SMEM },
  { "shared", WF_FIELD_STATIC_SMEM },
  { "sharedmem", WF_FIELD_STATIC_SMEM },
  { "sharedmemory", WF_FIELD_STATIC_SMEM },
  { "staticshared", WF_FIELD_STATIC_SMEM },
  { "dynsmem", WF_FIELD_DYNAMIC_SMEM },
  { "dynamicshared", WF_FIELD_DYNAMIC_SMEM },
  { "carveout", WF_FIELD_CARVEOUT_PERCENT },
  { "launchbounds", WF_FIELD_MAX_THREADS },
};

static int
find_cell (const WfCsv *csv, int cell)
{
  const int column = wf_csv_find_column (csv, wf_cell_get_key (cell));

  return column < 0 && cell < WF_N_FIELDS && wf_field_has_role (cell, WF_ROLES_TYPED)
             ? wf_csv_find_column (csv, wf_field_get_label (cell))
             : column;
}

/* The field that @title was probably meant to be, or NO_FIELD. */
static WfField
guess_field (const char *title)
{
  g_autofree char *key = wf_text_dup_key (title);

  if (strlen (key) > MAX_TITLE_CHARS)
    return NO_FIELD;
  for (gsize i = 0; i < G_N_ELEMENTS (nicknames); i++)
    if (g_str_equal (key, nicknames[i].key))
      return nicknames[i].field;
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      g_autofree char *own = wf_text_dup_key (wf_field_get_key (field));
      const gsize length = strlen (own);

      if (!wf_field_has_role (field, WF_ROLES_TYPED))
        continue;
      if (wf_text_distance (key, own) <= (length > 5) + (length > 3) + 0U
          || (length > 5 && g_str_has_prefix (key, own)))
        return field;
    }
  return NO_FIELD;
}

/* A wrapped log has lines such as "registers, 0 stack, 528 bytes smem". */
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

  /* That one field is among those guessed. */
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    n_fields += guess_field (wf_csv_get_title (csv, column)) != NO_FIELD;
  return n_fields > 2;
}

static gboolean
check_titles (WfReader *reader, const WfCsv *csv, const int *columns, gboolean is_export,
              GError **error)
{
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    {
      g_autofree char *title = wf_text_dup_line (wf_csv_get_title (csv, column), MAX_TITLE_CHARS);
      const int first = wf_csv_find_column (csv, title);
      const WfField meant = guess_field (title);
      gboolean is_read = FALSE;

      for (WfField field = 0; field < WF_N_FIELDS; field++)
        is_read = is_read || (first >= 0 && columns[field] == first);
      if (is_read && first != column)
        return wf_refuse (error, "line %d: columns %d and %d are both “%s”", wf_csv_get_line (csv),
                          first + 1, column + 1, title);
      if (!is_read && !is_export && meant != NO_FIELD && columns[meant] < 0)
        wf_reader_warn (
            reader, wf_csv_get_line (csv), "the column “%s” is not read. Did you mean %s%s?", title,
            wf_field_get_key (meant), meant == WF_FIELD_STATIC_SMEM ? " or dynamic_smem" : "");
    }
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

/* The name of the one file may itself hold the mark that parts the items of a list. */
static const char *
intern_sources (WfReader *reader, const char *cell, const char *file)
{
  const char *text = wf_csv_unescape (cell);
  g_auto (GStrv) files = g_strsplit (g_strcmp0 (text, file) != 0 ? text : "", ";", -1);

  return wf_cells_intern_sources ((const char *const *)files, reader->list);
}

static gboolean
read_row (WfReader *reader, const WfCsv *csv, const int *columns, gboolean is_export,
          GError **error)
{
  const int line = wf_csv_get_line (csv);
  WfUse row = wf_reader_start_use (reader, line);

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
    wf_use_init (&row);
  for (int cell = 0; cell < WF_CELL_SOURCES; cell++)
    if (columns[cell] >= 0
        && !wf_cell_parse (cell, &row, wf_csv_unescape (wf_csv_get_cell (csv, columns[cell])),
                           is_export ? NULL : reader->options->catalog, error))
      {
        g_prefix_error (error, "line %d, column %d: ", line, columns[cell] + 1);
        return FALSE;
      }
  if (is_export && columns[WF_CELL_BOUNDS_KNOWN] < 0)
    wf_cells_infer_bounds_known (&row);
  row.sources
      = intern_sources (reader, wf_csv_get_cell (csv, columns[WF_CELL_SOURCES]), row.location.file);
  wf_reader_add_row (reader, &row, is_export);
  return TRUE;
}

gboolean
wf_launch_table_read (WfReader *reader, WfCsv *csv, GError **error)
{
  const gboolean is_export = wf_csv_find_column (csv, WF_EXPORT_KEY) >= 0;
  g_autoptr (GError) cause = NULL;
  int columns[WF_N_CELLS];
  guint n_rows = 0;

  /* In a user's own table, "file" or "line" may mean anything. */
  for (int cell = 0; cell < WF_N_CELLS; cell++)
    columns[cell] = is_export || cell < WF_N_FIELDS ? find_cell (csv, cell) : -1;
  if (!check_titles (reader, csv, columns, is_export, error))
    return FALSE;

  while (wf_progress_check (reader->options->progress, &cause) && wf_csv_next (csv, &cause))
    if (!is_aside (csv, columns))
      {
        if (!read_row (reader, csv, columns, is_export, error))
          return FALSE;
        n_rows++;
      }
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (n_rows == 0)
    wf_reader_explain (reader, WF_REMEDY_NONE,
                       "no kernel found: the table has a header but no rows");
  return TRUE;
}
