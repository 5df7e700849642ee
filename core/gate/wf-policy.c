#include "gate/wf-policy.h"

#include "base/wf-arrays.h"
#include "base/wf-csv.h"
#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-limits.h"
#include "kernel/names/wf-patterns.h"
#include "kernel/wf-field.h"

#include <string.h>

#define MAX_SHOWN_CHARS 40

struct WfPolicy
{
  GArray *rows;
  WfPatterns *names; /* One for each row. */
};

static void
clear_row (gpointer data)
{
  const WfPolicyRow *row = data;

  g_free (row->name);
  g_free (row->reason);
}

void
wf_policy_free (WfPolicy *self)
{
  wf_patterns_free (self->names);
  g_array_unref (self->rows);
  g_free (self);
}

/* The columns are those of the limits, and then these. */
enum
{
  COLUMN_NAME = WF_N_LIMITS,
  COLUMN_ARCH,
  COLUMN_WAIVE,
  COLUMN_REASON,
  N_COLUMNS,
};

typedef struct
{
  WfCsv *csv;
  const WfCatalog *catalog;
  int columns[N_COLUMNS];
} Sheet;

static const char *
get_title (int column)
{
  static const char *const titles[] = { "name", "arch", "waive", "reason" };

  return column < WF_N_LIMITS ? wf_check_get_limit_key (column) : titles[column - WF_N_LIMITS];
}

static int
find_column (const WfCsv *csv, int column)
{
  const int found = wf_csv_find_column (csv, get_title (column));

  return found < 0 && column == COLUMN_NAME ? wf_csv_find_column (csv, "kernel") : found;
}

static gboolean
is_header (const WfCsv *csv)
{
  int n_found = 0;

  for (int column = 0; column < N_COLUMNS; column++)
    n_found += find_column (csv, column) >= 0;
  return n_found > 1;
}

static gboolean
is_known (const Sheet *self, int index)
{
  for (int column = 0; column < N_COLUMNS; column++)
    if (self->columns[column] == index)
      return TRUE;
  return FALSE;
}

static gboolean
refuse_title (const Sheet *self, int index, GError **error)
{
  const char *title = wf_csv_get_title (self->csv, index);
  g_autofree char *shown = wf_text_dup_line (title, MAX_SHOWN_CHARS);
  g_autoptr (GString) known = g_string_new (NULL);

  if (wf_csv_find_column (self->csv, title) != index)
    return wf_refuse (error, "the column “%s” stands twice", shown);
  for (int i = 0; i < N_COLUMNS; i++)
    g_string_append_printf (known, "%s%s", i > 0 ? ", " : "",
                            get_title ((i + COLUMN_NAME) % N_COLUMNS));
  return wf_refuse (error, "a policy has no column “%s”; it has %s", shown, known->str);
}

static gboolean
read_header (Sheet *self, GError **error)
{
  for (int column = 0; column < N_COLUMNS; column++)
    self->columns[column] = find_column (self->csv, column);
  for (int index = 0; index < wf_csv_get_n_columns (self->csv); index++)
    if (!is_known (self, index) && *wf_csv_get_title (self->csv, index) != '\0')
      return refuse_title (self, index, error);
  return (self->columns[COLUMN_NAME] >= 0 && self->columns[COLUMN_REASON] >= 0)
         || wf_refuse (error, "a policy needs the columns name and reason");
}

static const char *
get_cell (const Sheet *self, int column)
{
  return wf_csv_unescape (wf_csv_get_cell (self->csv, self->columns[column]));
}

static gboolean
parse_waivers (const char *text, guint *out_waived, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (text, " ,;", -1);
  g_autoptr (GString) known = NULL;

  for (gsize i = 0; words[i] != NULL; i++)
    {
      WfCheck check = 0;

      while (check < WF_CHECK_COMPLETE
             && g_ascii_strcasecmp (words[i], wf_check_get_key (check)) != 0)
        check++;
      if (check < WF_CHECK_COMPLETE)
        *out_waived |= 1U << check;
      else if (*words[i] != '\0')
        {
          known = g_string_new (NULL);
          for (check = 0; check < WF_CHECK_COMPLETE; check++)
            g_string_append_printf (known, "%s%s", check > 0 ? ", " : "", wf_check_get_key (check));
          return wf_refuse (error, "expected some of %s", known->str);
        }
    }
  return TRUE;
}

static gboolean
parse_limit (WfCheck check, const char *text, double *out_limit, GError **error)
{
  if (!wf_check_parse_limit (check, text, out_limit, error))
    return FALSE;

  /* A spreadsheet may save 50% as 0.5. Every kernel would pass a limit of 0.5%, so such a value is
   * refused. */
  return check != WF_CHECK_OCCUPANCY || *out_limit == 0 || *out_limit > 1
         || strchr (text, '%') != NULL
         || wf_refuse (error, "that may be a fraction; write it with a percent sign");
}

static gboolean
parse_arch (const Sheet *self, int *out_cc, GError **error)
{
  WfCode code = { 0 };
  WfLaunch launch;

  wf_launch_init (&launch);
  if (!wf_field_parse (WF_FIELD_ARCH, &launch, get_cell (self, COLUMN_ARCH), self->catalog, error))
    return FALSE;
  if (launch.build.arch != NULL)
    wf_code_parse (launch.build.arch, &code);
  *out_cc = code.cc;
  return TRUE;
}

/* Parses the row's limits, waivers and architecture, but not its name and reason. */
static gboolean
parse_demands (const Sheet *self, WfPolicyRow *row, GError **error)
{
  gboolean says_something = FALSE;

  for (int column = 0; column < N_COLUMNS; column++)
    {
      const char *cell = get_cell (self, column);
      g_autofree char *shown = NULL;

      if (*cell == '\0' || (column >= WF_N_LIMITS && column != COLUMN_WAIVE))
        continue;
      says_something = TRUE;
      if (column == COLUMN_WAIVE ? parse_waivers (cell, &row->waived, error)
                                 : parse_limit (column, cell, &row->limits.values[column], error))
        continue;
      shown = wf_text_dup_line (cell, MAX_SHOWN_CHARS);
      g_prefix_error (error, "%s is “%s”: ", get_title (column), shown);
      return FALSE;
    }
  return says_something ? parse_arch (self, &row->cc, error)
                        : wf_refuse (error, "this row has neither a limit nor a waiver");
}

static gboolean
read_row (const Sheet *self, WfPolicy *policy, GError **error)
{
  WfPolicyRow row = { .limits = WF_NO_LIMITS, .line = wf_csv_get_line (self->csv) };

  if (wf_csv_get_cell (self->csv, 0)[0] == '#')
    return TRUE;
  for (int index = 0; index < wf_csv_get_n_cells (self->csv); index++)
    if (!is_known (self, index) && *wf_csv_get_cell (self->csv, index) != '\0')
      return wf_refuse (
          error, "column %d has no title; a value that holds the separator needs quotes around it",
          index + 1);
  if (*get_cell (self, COLUMN_NAME) == '\0')
    return wf_refuse (error, "the name is missing; * stands for every kernel");
  if (!parse_demands (self, &row, error))
    return FALSE;
  if (*get_cell (self, COLUMN_REASON) == '\0')
    return wf_refuse (error, "the reason is missing");

  row.name = g_strdup (get_cell (self, COLUMN_NAME));
  row.reason = wf_text_dup_line (get_cell (self, COLUMN_REASON), G_MAXINT);
  g_array_append_val (policy->rows, row);
  wf_patterns_add (policy->names, row.name);
  return TRUE;
}

static gboolean
read_sheet (Sheet *self, WfPolicy *policy, GError **error)
{
  GError *cause = NULL;
  gboolean is_sound = read_header (self, error);

  while (is_sound && wf_csv_next (self->csv, &cause))
    is_sound = read_row (self, policy, error);
  if (!is_sound)
    g_prefix_error (error, "line %d: ", wf_csv_get_line (self->csv));
  return is_sound && wf_propagate (error, &cause);
}

static gboolean
read_bytes (GBytes *bytes, const WfCatalog *catalog, WfPolicy *policy, GError **error)
{
  const gsize length = g_bytes_get_size (bytes);
  const char *raw = length > 0 ? g_bytes_get_data (bytes, NULL) : "";
  g_autofree char *text = NULL;
  g_autoptr (WfCsv) csv = NULL;

  if (length > WF_MAX_POLICY_BYTES)
    return wf_refuse_size (error, WF_MAX_POLICY_BYTES, "a policy");
  if (memchr (raw, '\0', length) != NULL)
    return wf_refuse (error, "it has NUL bytes; save a policy as CSV, in UTF-8");
  text = g_utf8_make_valid (raw, (gssize)length);
  csv = wf_csv_new (text, strlen (text), is_header);
  if (csv == NULL)
    return wf_refuse (
        error, "a policy is a CSV file with a header such as name,min_occupancy,waive,reason");
  return read_sheet (&(Sheet){ csv, catalog }, policy, error);
}

WfPolicy *
wf_policy_load (const char *path, const WfCatalog *catalog, GError **error)
{
  g_autoptr (GBytes) bytes = wf_file_load (path, NULL, error);
  g_autoptr (WfPolicy) policy = g_new (WfPolicy, 1);

  *policy = (WfPolicy){ wf_array_new (sizeof (WfPolicyRow), clear_row), wf_patterns_new (NULL) };
  if (bytes != NULL && read_bytes (bytes, catalog, policy, error))
    return g_steal_pointer (&policy);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

static gboolean
sets_limit (const WfPolicyRow *rule, WfCheck check)
{
  return !isnan (rule->limits.values[check]);
}

/* A trade is one kind of regression. */
static gboolean
waives (const WfPolicyRow *rule, WfCheck check)
{
  return (rule->waived & 1U << check)
         || (check == WF_CHECK_TRADE && waives (rule, WF_CHECK_REGRESSION));
}

static const WfPolicyRow *
find (WfPolicy *self, gboolean (*applies) (const WfPolicyRow *rule, WfCheck check), WfCheck check,
      const WfRow *row)
{
  const GArray *numbers = self != NULL ? wf_patterns_match (self->names, row->launch) : NULL;

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    {
      const WfPolicyRow *rule
          = &g_array_index (self->rows, WfPolicyRow, g_array_index (numbers, guint, i));

      if (applies (rule, check)
          && (rule->cc == 0 || (row->target.arch != NULL && row->target.arch->cc == rule->cc)))
        return rule;
    }
  return NULL;
}

const WfPolicyRow *
wf_policy_find_limit (WfPolicy *self, WfCheck check, const WfRow *row)
{
  return find (self, sets_limit, check, row);
}

const WfPolicyRow *
wf_policy_find_waiver (WfPolicy *self, WfCheck check, const WfRow *row)
{
  return find (self, waives, check, row);
}

GPtrArray *
wf_policy_dup_unmatched (const WfPolicy *self)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    if (!wf_patterns_has_matched (self->names, i))
      g_ptr_array_add (rows, &g_array_index (self->rows, WfPolicyRow, i));
  return rows;
}
