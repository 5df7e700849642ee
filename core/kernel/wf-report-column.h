#pragma once

#include "base/wf-records.h"
#include "kernel/wf-field.h"
#include "kernel/wf-launch-list.h"

/* A column that only Warpfit's exports have, and the start of their CSV header. */
#define WF_EXPORT_KEY "target_arch"
#define WF_EXPORT_CSV_START "name,demangled,arch,gpu,"

/* This column marks the rows of a validation run, which has more columns than a report. */
#define WF_RESULTS_KEY "verdict"

/* A line of wf-report-columns.def. */
typedef struct
{
  const char *key;
  WfField field; /* WF_NO_FIELD for any other column. */

  /* Private. */
  int type;
  gsize offset;
} WfReportColumn;

/* In their order, up to one without a key. */
extern const WfReportColumn wf_report_columns[];
extern const int wf_n_report_columns;

/* NULL if no column has this @key. */
const WfReportColumn *wf_report_column_find (const char *key);

/* FALSE for a column that is computed again when a report is read back. */
gboolean wf_report_column_is_read (const WfReportColumn *self);

/* Writes what @launch has for the column, or nothing if the column is a result. */
void wf_report_column_write (const WfReportColumn *self, const WfLaunch *launch,
                             WfRecords *records);

/* Writes a row without its results: all that is needed to read @launch back. */
void wf_records_add_launch (WfRecords *self, const WfLaunch *launch);

/* These read a cell of CSV, and a member of JSON that may be NULL, as wf_field_parse() does.
 * @launch may borrow from either. Its sources, spill sites and tuning go into @list; JSON's are
 * left out if that is NULL. */
gboolean wf_report_column_parse (const WfReportColumn *self, WfLaunch *launch, const char *text,
                                 WfLaunchList *list, const WfCatalog *catalog, GError **error);
gboolean wf_report_column_read (const WfReportColumn *self, WfLaunch *launch, const json_t *value,
                                WfLaunchList *list, const WfCatalog *catalog, GError **error);

/* Completes a row that 0.1.0 saved, which has no column bounds_known. */
void wf_launch_migrate_bounds (WfLaunch *launch);
