#include "input/table/wf-profile.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/table/wf-profile-tally.h"
#include "input/table/wf-quantity.h"
#include "model/wf-field.h"

#include <string.h>

#define MAX_TITLES 4

typedef enum
{
  BLOCK_X,
  BLOCK_Y,
  BLOCK_Z,
  GRID_X,
  GRID_Y,
  GRID_Z,
  BLOCK,
  GRID,
  REGISTERS,
  STATIC_SMEM,
  DYNAMIC_SMEM,
  SM_SMEM,
  CLUSTER,
  CC_MAJOR,
  CC_MINOR,
  DURATION,
  /* The rest are text. */
  CC,
  DEVICE,
  NAME,
  N_METRICS,
} Metric;

/* A metric is a column or, in Nsight Compute's usual layout, a row. */
static const char *const titles[N_METRICS][MAX_TITLES] = {
  [BLOCK_X] = { "Block X", "BlkX", "launch__block_dim_x" },
  [BLOCK_Y] = { "Block Y", "BlkY", "launch__block_dim_y" },
  [BLOCK_Z] = { "Block Z", "BlkZ", "launch__block_dim_z" },
  [GRID_X] = { "Grid X", "GrdX", "launch__grid_dim_x" },
  [GRID_Y] = { "Grid Y", "GrdY", "launch__grid_dim_y" },
  [GRID_Z] = { "Grid Z", "GrdZ", "launch__grid_dim_z" },
  [BLOCK] = { "Block Size", "launch__block_size" },
  [GRID] = { "Grid Size", "launch__grid_size" },
  [REGISTERS] = { "Registers Per Thread", "Reg/Trd", "launch__registers_per_thread" },
  [STATIC_SMEM] = { "Static Shared Memory Per Block", "Static SMem", "StcSMem",
                    "launch__shared_mem_per_block_static" },
  [DYNAMIC_SMEM] = { "Dynamic Shared Memory Per Block", "Dynamic SMem", "DymSMem",
                     "launch__shared_mem_per_block_dynamic" },
  [SM_SMEM] = { "Shared Memory Configuration Size", "launch__shared_mem_config_size" },
  [CLUSTER] = { "Cluster Size", "launch__cluster_size" },
  [CC_MAJOR] = { "device__attribute_compute_capability_major" },
  [CC_MINOR] = { "device__attribute_compute_capability_minor" },
  [DURATION] = { "Duration", "gpu__time_duration.sum" },
  [CC] = { "CC" },
  [DEVICE] = { "device__attribute_display_name", "Device" },
  [NAME] = { "Kernel Name", "Name", "Function Name", "Demangled Name" },
};

typedef struct
{
  WfReader *reader;
  WfCsv *csv;
  int n_lines_before;
  WfProfileTally *launches;
  WfDialect dialect;
  int columns[N_METRICS];
  char *units[N_METRICS];
  int id, process, metric_name, metric_unit, metric_value;

  /* The launch being read. */
  char *key, *device;
  WfUse use;
  gint64 numbers[CC];
} Profile;

const char *
wf_profile_find_table (const char *text, gsize length)
{
  static const char *const starts[]
      = { "\n\"ID\",\"", "\n\"Start\",\"Duration\"", "\nStart (ns)," };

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
find_column (const WfCsv *csv, Metric metric)
{
  int column = -1;

  for (int i = 0; i < MAX_TITLES && titles[metric][i] != NULL && column < 0; i++)
    column = find_title (csv, titles[metric][i]);
  return column;
}

/* A summary by kernel gives times only. */
static gboolean
is_summary (const WfCsv *csv)
{
  return wf_csv_find_column (csv, "Avg") >= 0 || find_title (csv, "Total Time") >= 0;
}

gboolean
wf_profile_is_header (const WfCsv *csv)
{
  return find_column (csv, NAME) >= 0
         && (find_title (csv, "Metric Name") >= 0 || find_title (csv, "Process ID") >= 0
             || find_title (csv, "launch__registers_per_thread") >= 0
             || (find_column (csv, BLOCK_X) >= 0 && find_column (csv, GRID_X) >= 0
                 && find_column (csv, REGISTERS) >= 0)
             || (is_summary (csv) && wf_csv_find_column (csv, "Time (%)") >= 0));
}

static int
get_line (const Profile *self)
{
  return self->n_lines_before + wf_csv_get_line (self->csv);
}

static void
start_launch (Profile *self)
{
  self->use = wf_reader_start_use (self->reader, get_line (self));
  g_clear_pointer (&self->device, g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (self->numbers); i++)
    self->numbers[i] = WF_UNKNOWN;
}

/* The product of three dimensions, or failing those @total; WF_UNKNOWN above @max. */
static gint64
multiply (const gint64 *sides, gint64 total, gint64 max)
{
  gint64 product = sides[0] > 0 ? sides[0] : total;

  for (int i = 1; i < 3 && sides[0] > 0; i++)
    if (__builtin_mul_overflow (product, MAX (sides[i], 1), &product))
      return WF_UNKNOWN;
  return product > 0 && product <= max ? product : WF_UNKNOWN;
}

static void
finish_launch (Profile *self)
{
  const gint64 *numbers = self->numbers;
  const gint64 n_blocks = multiply (&numbers[GRID_X], numbers[GRID], G_MAXINT64);
  WfUse *use = &self->use;

  use->launch.threads = multiply (&numbers[BLOCK_X], numbers[BLOCK], G_MAXINT);
  if (use->launch.threads > numbers[BLOCK_X] && numbers[BLOCK_X] > 0)
    use->launch.block_shape = (WfShape){ (int)numbers[BLOCK_X], (int)MAX (numbers[BLOCK_Y], 1),
                                         (int)MAX (numbers[BLOCK_Z], 1) };
  if (use->launch.threads <= 0 || n_blocks <= 0
      || __builtin_mul_overflow (use->launch.threads, n_blocks, &use->launch.total_threads))
    use->launch.total_threads = WF_UNKNOWN;
  if (n_blocks > 0 && numbers[GRID_X] > 0)
    use->launch.grid_shape = (WfShape){ (int)numbers[GRID_X], (int)MAX (numbers[GRID_Y], 1),
                                        (int)MAX (numbers[GRID_Z], 1) };
  use->build.registers = numbers[REGISTERS];
  use->build.static_smem = numbers[STATIC_SMEM];
  use->launch.dynamic_smem = numbers[DYNAMIC_SMEM];
  use->launch.carveout_bytes = numbers[SM_SMEM];
  use->launch.cluster = numbers[CLUSTER] > 0 ? numbers[CLUSTER] : WF_UNKNOWN;
  use->timing.time_ns = numbers[DURATION];
  if (use->build.arch == NULL && numbers[CC_MAJOR] > 0 && numbers[CC_MAJOR] < 100
      && numbers[CC_MINOR] >= 0 && numbers[CC_MINOR] < 10)
    use->build.arch = g_intern_string (
        wf_code_format ((WfCode){ (int)(numbers[CC_MAJOR] * 10 + numbers[CC_MINOR]) }).text);

  /* Copies and memsets have no block. */
  if (use->launch.threads != WF_UNKNOWN || use->build.registers != WF_UNKNOWN)
    {
      if (use->build.name != NULL)
        wf_profile_tally_add (self->launches, use, self->device);
      else
        wf_reader_miss (self->reader, use->location.line,
                        "this launch has no name, and is left out");
    }
  start_launch (self);
}

static gboolean
read_number (Profile *self, Metric metric, const char *text, const char *unit, GError **error)
{
  const gboolean is_wide = metric == GRID || metric == DURATION;
  gboolean is_rounded;

  if (!wf_quantity_parse (text, unit, &self->dialect, &self->numbers[metric], &is_rounded, error))
    return FALSE;
  if (!is_wide && self->numbers[metric] > G_MAXINT)
    return wf_refuse (error, "expected at most %s", WF_COUNT (G_MAXINT));
  if (is_rounded && (metric == STATIC_SMEM || metric == DYNAMIC_SMEM))
    self->use.smem_is_approximate = TRUE;
  return TRUE;
}

/* "(32, 8, 1)" */
static gboolean
read_shape (Profile *self, Metric first, const char *text, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (text + 1, ",)", 4);

  if (g_strv_length (sides) != 4 || *sides[3] != '\0')
    return wf_refuse (error, "expected three dimensions, such as (32, 8, 1)");
  for (int i = 0; i < 3; i++)
    if (!read_number (self, first + i, g_strstrip (sides[i]), "", error))
      return FALSE;
  return TRUE;
}

static gboolean
read_value (Profile *self, Metric metric, const char *text, const char *unit, GError **error)
{
  if (*text == '\0' || g_str_equal (text, "-") || g_ascii_strcasecmp (text, "n/a") == 0
      || g_ascii_strcasecmp (text, "nan") == 0)
    return TRUE;

  switch (metric)
    {
    case NAME:
      if (strlen (text) > WF_MAX_NAME_BYTES)
        return wf_refuse (error, "longer than the limit of %s bytes", WF_COUNT (WF_MAX_NAME_BYTES));
      self->use.build.name = wf_use_list_intern (self->reader->list, text);
      return TRUE;
    case DEVICE:
      /* Nsight Compute may give only the device's number. */
      if (text[strspn (text, "0123456789")] != '\0' && self->device == NULL)
        self->device = g_strdup (text);
      return TRUE;
    case CC:
      {
        /* A spreadsheet saves 12.0 as 12, and no profiler here knows sm_12. */
        g_autofree char *version = g_strconcat (text, strpbrk (text, ".,_") ? "" : ".0", NULL);

        return wf_field_parse (WF_FIELD_ARCH, &self->use, version, NULL, error);
      }
    default:
      if (*text == '(' && (metric == BLOCK || metric == GRID))
        return read_shape (self, metric == BLOCK ? BLOCK_X : GRID_X, text, error);
      return read_number (self, metric, text, unit, error);
    }
}

static gboolean
read_cell (Profile *self, Metric metric, int column, const char *unit, GError **error)
{
  g_autofree char *title = NULL;

  if (read_value (self, metric, wf_csv_get_cell (self->csv, column), unit, error))
    return TRUE;
  title = wf_text_dup_line (wf_csv_get_title (self->csv, column), WF_SHOWN_NAME_CHARS);
  g_prefix_error (error, "line %d, column %d (%s): ", get_line (self), column + 1, title);
  return FALSE;
}

static gboolean
read_columns (Profile *self, GError **error)
{
  finish_launch (self);
  for (Metric metric = 0; metric < N_METRICS; metric++)
    if (self->columns[metric] >= 0
        && !read_cell (self, metric, self->columns[metric], self->units[metric], error))
      return FALSE;
  return TRUE;
}

static gboolean
read_metric_row (Profile *self, GError **error)
{
  const char *name = wf_csv_get_cell (self->csv, self->metric_name);
  g_autofree char *key = g_strjoin (" ", wf_csv_get_cell (self->csv, self->id),
                                    wf_csv_get_cell (self->csv, self->process),
                                    wf_csv_get_cell (self->csv, self->columns[NAME]), NULL);

  if (g_strcmp0 (key, self->key) != 0)
    {
      g_free (self->key);
      self->key = g_steal_pointer (&key);
      if (!read_columns (self, error))
        return FALSE;
    }
  for (Metric metric = 0; metric < NAME; metric++)
    for (int i = 0; i < MAX_TITLES && titles[metric][i] != NULL; i++)
      if (g_ascii_strcasecmp (name, titles[metric][i]) == 0)
        return read_cell (self, metric, self->metric_value,
                          wf_csv_get_cell (self->csv, self->metric_unit), error);
  return TRUE;
}

/* nvprof and Nsight Compute's raw page give the units in a row of their own, without a name. */
static gboolean
take_units (Profile *self)
{
  gboolean has_unit = FALSE;

  for (Metric metric = 0; metric < N_METRICS; metric++)
    {
      const char *cell = wf_csv_get_cell (self->csv, self->columns[metric]);

      if (g_ascii_isdigit (*cell) || (metric == NAME && *cell != '\0'))
        return FALSE;
      has_unit = has_unit || *cell != '\0';
    }
  for (Metric metric = 0; metric < N_METRICS && has_unit; metric++)
    {
      g_free (self->units[metric]);
      self->units[metric] = g_strdup (wf_csv_get_cell (self->csv, self->columns[metric]));
    }
  return TRUE;
}

/* Whether the text stops short of a column that we read. */
static gboolean
is_cut (const Profile *self)
{
  int last = self->metric_value;

  for (Metric metric = 0; metric < N_METRICS; metric++)
    last = MAX (last, self->columns[metric]);
  return wf_csv_is_unfinished (self->csv) && wf_csv_get_n_cells (self->csv) <= last;
}

static gboolean
read_row (Profile *self, GError **error)
{
  const int name = self->columns[NAME];

  /* The header again, where two exports were joined. */
  if (g_str_equal (wf_csv_get_cell (self->csv, name), wf_csv_get_title (self->csv, name)))
    {
      g_clear_pointer (&self->key, g_free);
      return TRUE;
    }
  /* The profiler's remarks, or a row that was cut. */
  if (wf_csv_get_n_cells (self->csv) <= MAX (name, self->metric_name) || is_cut (self))
    {
      if ((wf_csv_get_n_cells (self->csv) > 2 || wf_csv_is_unfinished (self->csv))
          && g_ascii_isdigit (*wf_csv_get_cell (self->csv, 0)))
        wf_reader_miss (self->reader, get_line (self), "this row is cut short, and is left out");
      return TRUE;
    }
  if (self->metric_name >= 0)
    return read_metric_row (self, error);
  return take_units (self) || read_columns (self, error);
}

static void
read_header (Profile *self)
{
  const WfCsv *csv = self->csv;
  const char *commas = wf_csv_get_separator (csv) == ',' ? "," : "";

  for (Metric metric = 0; metric < N_METRICS; metric++)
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
  if (self->metric_value < 0)
    self->metric_name = -1;

  if (find_title (csv, "BlkX") >= 0)
    self->dialect = (WfDialect){ 1000, 3, commas };
  else if (find_title (csv, "Block X") >= 0)
    self->dialect = (WfDialect){ 1024, 6, commas };
  else
    self->dialect = (WfDialect){ 1000, 2, ".," };
}

gboolean
wf_profile_read (WfReader *reader, WfCsv *csv, int n_lines_before, GError **error)
{
  g_autoptr (WfProfileTally) launches = wf_profile_tally_new (reader);
  Profile self = { reader, csv, n_lines_before, launches };
  GError *cause = NULL;

  if (is_summary (csv) && find_column (csv, REGISTERS) < 0)
    return wf_refuse (error, "a profiler's summary has no launches in it; export them with “nsys "
                             "stats --report cuda_gpu_trace --format csv”, “ncu --csv” or “nvprof "
                             "--print-gpu-trace --csv”");
  read_header (&self);
  start_launch (&self);
  while (wf_reader_check (reader, &cause) && wf_csv_next (csv, &cause) && read_row (&self, &cause))
    continue;
  finish_launch (&self);

  g_free (self.key);
  for (Metric metric = 0; metric < N_METRICS; metric++)
    g_free (self.units[metric]);
  if (cause != NULL)
    {
      g_propagate_error (error, cause);
      return FALSE;
    }
  wf_profile_tally_finish (launches);
  return TRUE;
}
