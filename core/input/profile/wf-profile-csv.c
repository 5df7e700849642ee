#include "input/profile/wf-profile-csv.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/profile/wf-profile.h"

#include <string.h>

/* A metric is a column or, in Nsight Compute's usual layout, a row. */
typedef struct
{
  WfProfile *profile;
  WfCsv *csv;
  int n_lines_before;
  int columns[WF_N_METRICS];
  char *units[WF_N_METRICS];

  /* The columns of the layout with one row per metric. A summary has a minimum, a maximum and an
   * average in place of the value. */
  int id, process, metric_name, metric_unit, metric_value, least, most;
  char *key; /* What the rows of the current launch have in common. */
} Table;

const char *
wf_profile_csv_find (const char *text, gsize length)
{
  static const char *const starts[]
      = { "\n\"ID\",\"", "\n\"Process ID\",\"", "\n\"Start\",\"Duration\"", "\nStart (ns)," };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      const char *found = memmem (text, length, starts[i], strlen (starts[i]));

      if (found != NULL)
        return found + 1;
    }
  return text;
}

/* Whether @title is @wanted, perhaps with a unit in brackets after it. */
static gboolean
is_titled (const char *title, const char *wanted)
{
  const gsize length = strlen (wanted);
  const char *rest = title + length;

  if (g_ascii_strncasecmp (title, wanted, length) != 0)
    return FALSE;
  rest += *rest == ' ';
  return *rest == '\0' || *rest == '(' || *rest == '[';
}

static int
find_title (const WfCsv *csv, const char *wanted)
{
  for (int column = 0; column < wf_csv_get_n_columns (csv); column++)
    if (is_titled (wf_csv_get_title (csv, column), wanted))
      return column;
  return -1;
}

static int
find_column (const WfCsv *csv, WfMetric metric)
{
  int column = -1;

  for (const char *const *title = wf_metric_get_titles (metric); *title != NULL && column < 0;
       title++)
    column = find_title (csv, *title);
  return column;
}

/* A summary by kernel gives times only. */
static gboolean
is_summary (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "Avg") >= 0 || find_title (csv, "Total Time") >= 0;
}

gboolean
wf_profile_csv_is_header (const WfCsv *csv)
{
  return find_column (csv, WF_METRIC_NAME) >= 0
         && (find_title (csv, "Metric Name") >= 0 || find_title (csv, "Process ID") >= 0
             || find_title (csv, "launch__registers_per_thread") >= 0
             || (find_column (csv, WF_METRIC_BLOCK_X) >= 0
                 && find_column (csv, WF_METRIC_GRID_X) >= 0
                 && find_column (csv, WF_METRIC_REGISTERS) >= 0)
             || (is_summary (csv) && wf_csv_find_column (csv, "Time (%)") >= 0));
}

static int
get_line (const Table *self)
{
  return self->n_lines_before + wf_csv_get_line (self->csv);
}

static gboolean
blame_column (const Table *self, int column, GError **error)
{
  g_autofree char *title
      = wf_text_dup_line (wf_csv_get_title (self->csv, column), WF_SHOWN_NAME_CHARS);

  g_prefix_error (error, "line %d, column %d (%s): ", get_line (self), column + 1, title);
  return FALSE;
}

static const char *
get_cell (const Table *self, int column)
{
  return wf_csv_get_cell (self->csv, column);
}

static gboolean
read_columns (const Table *self, GError **error)
{
  if (!wf_profile_start_launch (self->profile, get_line (self), error))
    return FALSE;
  for (WfMetric metric = 0; metric < WF_N_METRICS; metric++)
    if (!wf_profile_set (self->profile, metric, get_cell (self, self->columns[metric]),
                         self->units[metric], error))
      return blame_column (self, self->columns[metric], error);
  return TRUE;
}

static gboolean
read_metric_row (Table *self, GError **error)
{
  const WfMetric metric = wf_metric_find (get_cell (self, self->metric_name));
  const char *value = get_cell (self, self->metric_value),
             *unit = get_cell (self, self->metric_unit);
  /* A summary has no IDs, and a group of rows for each kernel, block, grid and device. */
  g_autofree char *key = g_strjoin (" ", get_cell (self, self->id), get_cell (self, self->process),
                                    get_cell (self, self->columns[WF_METRIC_NAME]),
                                    get_cell (self, self->columns[WF_METRIC_BLOCK]),
                                    get_cell (self, self->columns[WF_METRIC_GRID]),
                                    get_cell (self, self->columns[WF_METRIC_DEVICE]), NULL);

  if (g_strcmp0 (key, self->key) != 0)
    {
      g_free (self->key);
      self->key = g_steal_pointer (&key);
      if (!read_columns (self, error))
        return FALSE;
    }
  if (metric == WF_NO_METRIC)
    return TRUE;
  if (self->most >= 0)
    value = wf_profile_choose (self->profile, metric, get_cell (self, self->least),
                               get_cell (self, self->most), value);
  return wf_profile_set (self->profile, metric, value, unit, error)
         || blame_column (self, self->metric_value, error);
}

/* nvprof and Nsight Compute's raw page give the units in a row of their own, without a name. */
static gboolean
take_units (Table *self)
{
  gboolean has_unit = FALSE;

  for (WfMetric metric = 0; metric < WF_N_METRICS; metric++)
    {
      const char *cell = get_cell (self, self->columns[metric]);

      if (g_ascii_isdigit (*cell) || (metric == WF_METRIC_NAME && *cell != '\0'))
        return FALSE;
      has_unit = has_unit || *cell != '\0';
    }
  for (WfMetric metric = 0; metric < WF_N_METRICS && has_unit; metric++)
    {
      g_free (self->units[metric]);
      self->units[metric] = g_strdup (get_cell (self, self->columns[metric]));
    }
  return TRUE;
}

/* Whether the text stops short of a column that we read. */
static gboolean
is_cut (const Table *self)
{
  int last = self->metric_value;

  for (WfMetric metric = 0; metric < WF_N_METRICS; metric++)
    last = MAX (last, self->columns[metric]);
  return wf_csv_is_unfinished (self->csv) && wf_csv_get_n_cells (self->csv) <= last;
}

static gboolean
read_row (Table *self, GError **error)
{
  const int name = self->columns[WF_METRIC_NAME];

  /* The header again, where two exports were joined. */
  if (g_str_equal (get_cell (self, name), wf_csv_get_title (self->csv, name)))
    {
      g_clear_pointer (&self->key, g_free);
      return TRUE;
    }
  /* A row with too few cells is either a message from the profiler or a row that was cut short. */
  if (wf_csv_get_n_cells (self->csv) <= MAX (name, self->metric_name) || is_cut (self))
    {
      if ((wf_csv_get_n_cells (self->csv) > 2 || wf_csv_is_unfinished (self->csv))
          && g_ascii_isdigit (*get_cell (self, 0)))
        wf_reader_miss (self->profile->reader, get_line (self),
                        "this row is cut short, and is left out");
      return TRUE;
    }
  if (self->metric_name >= 0)
    return read_metric_row (self, error);
  return take_units (self) || read_columns (self, error);
}

static void
read_header (Table *self)
{
  const WfCsv *csv = self->csv;

  for (WfMetric metric = 0; metric < WF_N_METRICS; metric++)
    {
      const int column = find_column (csv, metric);
      const char *unit = column >= 0 ? strpbrk (wf_csv_get_title (csv, column), "([") : NULL;

      self->columns[metric] = column;
      self->units[metric]
          = unit != NULL ? g_strndup (unit + 1, strcspn (unit + 1, ")]")) : g_strdup ("");
    }
  self->id = wf_csv_find_column (csv, "ID");
  self->process = wf_csv_find_column (csv, "Process ID");
  self->metric_name = find_title (csv, "Metric Name");
  self->metric_unit = find_title (csv, "Metric Unit");
  self->metric_value = find_title (csv, "Metric Value");
  self->least = find_title (csv, "Minimum");
  self->most = find_title (csv, "Maximum");
  if (self->most >= 0)
    self->metric_value = find_title (csv, "Average");
  if (self->metric_value < 0)
    self->metric_name = -1;
}

static WfDialect
find_dialect (const WfCsv *csv)
{
  const char *commas = wf_csv_get_separator (csv) == ',' ? "," : "";

  if (find_title (csv, "BlkX") >= 0)
    return WF_DIALECT_NSYS (commas);
  return find_title (csv, "Block X") >= 0 ? WF_DIALECT_NVPROF (6, commas) : WF_DIALECT_NCU;
}

gboolean
wf_profile_csv_read (WfReader *reader, WfCsv *csv, int n_lines_before, GError **error)
{
  g_auto (WfProfile) profile = { 0 };
  Table self = { &profile, csv, n_lines_before };
  GError *cause = NULL;

  if (is_summary (csv) && find_column (csv, WF_METRIC_REGISTERS) < 0)
    return wf_refuse (error, "a profiler's summary has no launches in it; export them with “nsys "
                             "stats --report cuda_gpu_trace --format csv”, “ncu --csv” or “nvprof "
                             "--print-gpu-trace --csv”");
  wf_profile_init (&profile, reader, find_dialect (csv));
  read_header (&self);
  while (wf_reader_check (reader, &cause) && wf_csv_next (csv, &cause) && read_row (&self, &cause))
    continue;

  g_free (self.key);
  for (WfMetric metric = 0; metric < WF_N_METRICS; metric++)
    g_free (self.units[metric]);
  return wf_propagate (error, &cause) && wf_profile_finish (&profile, error);
}
