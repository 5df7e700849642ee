/* Writes a validation in the forms that can be opened again. */

#include "output/wf-views.h"

/* In CSV, the columns of the header and the summary follow this one, so that they keep their places
 * when rows gain columns. If the rows lack it, they come last. */
#define LAST_BEFORE_RUN_COLUMNS "verdict_note"

static void
add_members (WfRecords *records, json_t *object)
{
  const char *key;
  const json_t *value;

  json_object_foreach (object, key, value)
    wf_records_add_value (records, key, value);
}

/* Each of @keys, as null if @object lacks it or is NULL. */
static void
add_keys (WfRecords *records, const json_t *object, const char *const *keys)
{
  for (; *keys != NULL; keys++)
    wf_records_add_value (records, *keys, json_object_get (object, *keys));
}

static void
add_rows (WfRecords *records, const WfValidation *run)
{
  for (guint i = 0; i < wf_validation_get_n_rows (run); i++)
    {
      const char *key;
      const json_t *index;

      json_object_foreach (run->columns, key, index)
        wf_records_add_value (records, key, wf_members_get (wf_validation_get_row (run, i), key));
      wf_records_end (records);
    }
}

/* A run that lost rows is saved without its summary, which would mark it as complete. */
static json_t *
get_summary (const WfValidation *run)
{
  return run->state > WF_VALIDATION_OPEN ? run->summary : NULL;
}

void
wf_export_validation_lines (WfRecords *records, const WfValidation *run)
{
  add_members (records, run->header);
  wf_records_end (records);
  add_rows (records, run);
  if (get_summary (run) != NULL)
    {
      add_members (records, run->summary);
      wf_records_end (records);
    }
}

static void
export_document (WfRecords *records, const WfValidation *run)
{
  add_members (records, run->header);
  add_keys (records, get_summary (run), wf_validation_summary_keys);
  wf_records_begin_list (records, wf_validation_get_rows_key (run));
  add_rows (records, run);
  wf_records_end_list (records);
  wf_records_end (records);
}

static void
add_run_columns (WfRecords *records, const WfValidation *run, gboolean is_last)
{
  add_keys (records, run->header, wf_validation_header_keys);
  add_keys (records, is_last ? get_summary (run) : NULL, wf_validation_summary_keys);
}

/* Each line repeats the header, and the last has the summary. Without rows there is one line. */
static void
export_csv (WfRecords *records, const WfValidation *run)
{
  const guint n_lines = MAX (wf_validation_get_n_rows (run), 1);

  for (guint i = 0; i < n_lines; i++)
    {
      const char *key;
      const json_t *index;

      json_object_foreach (run->columns, key, index)
        {
          wf_records_add_value (records, key, wf_members_get (wf_validation_get_row (run, i), key));
          if (g_str_equal (key, LAST_BEFORE_RUN_COLUMNS))
            add_run_columns (records, run, i + 1 == n_lines);
        }
      if (json_object_get (run->columns, LAST_BEFORE_RUN_COLUMNS) == NULL)
        add_run_columns (records, run, i + 1 == n_lines);
      wf_records_end (records);
    }
}

void
wf_export_validation_records (WfRecords *records, const WfValidation *run)
{
  if (wf_records_get_kind (records) == WF_RECORDS_CSV)
    export_csv (records, run);
  else if (wf_records_get_kind (records) == WF_RECORDS_JSON)
    export_document (records, run);
  else
    wf_export_validation_lines (records, run);
}
