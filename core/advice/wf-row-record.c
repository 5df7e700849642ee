/* The types and values of the RESULT lines of wf-report-columns.def. */

#include "advice/wf-row-record.h"

#include "advice/wf-advice.h"
#include "advice/wf-caps.h"
#include "advice/wf-size-advice.h"
#include "hardware/wf-launch-error.h"
#include "kernel/wf-freedom.h"

#include <math.h>

#define add_count wf_records_add_count
#define add_flag wf_records_add_flag
#define add_text wf_records_add_text
#define add_texts wf_records_add_texts
#define add_percent(self, key, percent) wf_records_add_number (self, key, percent, 2)

/* Takes @text. */
static void
add_new_text (WfRecords *self, const char *key, char *text)
{
  add_text (self, key, text);
  g_free (text);
}

/* A count that is 0 where there is none. */
static void
add_size (WfRecords *self, const char *key, int size)
{
  add_count (self, key, size > 0 ? size : WF_UNKNOWN);
}

static void
add_sizes (WfRecords *self, const char *key, const int *sizes)
{
  wf_records_add_counts (self, key, sizes,
                         sizes != NULL ? (sizes[0] > 0) + (sizes[1] > 0) + (sizes[2] > 0) : 0);
}

static void
add_shape (WfRecords *self, const char *key, WfShape shape)
{
  add_text (self, key, shape.x > 0 ? wf_shape_format (shape).text : NULL);
}

static void
add_bounds (WfRecords *self, const char *key, WfRegisterCap cap)
{
  const int bounds[] = { cap.max_threads, cap.min_blocks };

  wf_records_add_counts (self, key, cap.max_threads > 0 ? bounds : NULL, 2);
}

static void
add_notes (WfRecords *self, const char *key, const WfRow *row)
{
  /* The compiler's messages have a column of their own. */
  g_autoptr (GArray) advice = wf_advice_list_new_of (
      row, (WF_ALL_PROBLEMS & ~(1U << WF_RULE_COMPILER)) | 1U << WF_RULE_NOTE);
  g_autofree const char **notes = g_new0 (const char *, advice->len + 1);

  for (guint i = 0; i < advice->len; i++)
    notes[i] = g_array_index (advice, WfFinding, i).text;
  add_texts (self, key, notes);
}

static gint64
if_evaluated (const WfRow *row, gint64 count)
{
  return row->evaluated ? count : WF_UNKNOWN;
}

static gint64
get_limit (const WfRow *row, WfResource resource)
{
  const int limit = row->occupancy.limits[resource];

  return if_evaluated (row, limit != WF_NO_LIMIT ? limit : WF_UNKNOWN);
}

typedef struct
{
  const char *items[WF_N_RESOURCES + WF_N_PROBLEMS]; /* Up to a NULL. */
} Keys;

static Keys
list_limiters (const WfOccupancy *occupancy)
{
  Keys keys = { 0 };

  for (WfResource resource = 0, n = 0; resource < WF_N_RESOURCES; resource++)
    if (wf_occupancy_is_limited_by (occupancy, resource))
      keys.items[n++] = wf_resource_get_key (resource);
  return keys;
}

static Keys
list_problems (guint problems, const char *(*get_key) (WfRule rule))
{
  Keys keys = { 0 };

  for (WfRule rule = 0, n = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & 1U << rule)
      keys.items[n++] = get_key (rule);
  return keys;
}

static const char *
get_severity_key (WfRule rule)
{
  return wf_finding_severity_get_key (wf_rule_get_severity (rule));
}

/* The calculator has no kernel that a size could break, and the best size is what it was asked. */
static gboolean
answers_with_best_size (const WfRow *row)
{
  return wf_launch_is_calculation (row->launch)
         && wf_recommendation_get_threads_if_any_size (&row->recommendation) > 0;
}

static WfSizeBasis
get_basis (const WfRow *row)
{
  if (row->recommendation.basis == WF_SIZE_ASSUMED || answers_with_best_size (row))
    return WF_SIZE_ASSUMED;
  return row->recommendation.block.x > 0 ? row->recommendation.basis : WF_SIZE_UNKNOWN;
}

static const char *
get_reason (const WfRow *row)
{
  if (!row->evaluated)
    return NULL;
  return answers_with_best_size (row) ? wf_row_get_choice_reason (row)
                                      : wf_row_get_size_reason (row);
}

static WfShape
find_shape (const WfRow *row, int threads, int n_axes)
{
  return threads > 0 ? wf_row_find_shape (row, threads, n_axes) : (WfShape){ 0 };
}

void
wf_records_add_row_part (WfRecords *self, const WfRow *row, const char *first, const char *end)
{
  const WfReportColumn *column = wf_report_columns;
  const WfReportColumn *from = first != NULL ? wf_report_column_find (first) : column;
  const WfReportColumn *to
      = end != NULL ? wf_report_column_find (end) : column + wf_n_report_columns;

  /* The table's values may use these. */
  const WfOccupancy *occupancy = &row->occupancy;
  const WfSteps steps = wf_steps_find (row);
  const WfRegisterCap cap = wf_row_get_offered_cap (row);
  const WfGrid grid = wf_row_get_grid (row);
  const guint problems = wf_row_get_problems (row);
  const int kept[WF_SHORTLIST_LENGTH] = { wf_recommendation_get_threads (&row->recommendation) };
  const int *sizes
      = answers_with_best_size (row) || wf_size_basis_is_chosen (row->recommendation.basis)
            ? row->recommendation.shortlist
            : kept;

#define COLUMN(call)                                                                               \
  if (column >= from && column < to)                                                               \
    (call);                                                                                        \
  column++;
#define FIELD(...) COLUMN (wf_report_column_write (column, row->launch, self))
#define STORED FIELD
#define RESULT(key, type, value, ...) COLUMN (add_##type (self, #key, value))
#include "wf-report-columns.def"
}

void
wf_records_add_row (WfRecords *self, const WfRow *row)
{
  wf_records_add_row_part (self, row, NULL, NULL);
}
