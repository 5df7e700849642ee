#pragma once

/* What the writers and readers of the stream share. */

#include "input/table/wf-report-json.h"
#include "validate/wf-validation.h"

/* Parses one JSON object, or sets a WF_ERROR_INPUT. */
json_t *wf_member_parse (const char *text, gsize length, GError **error);

/* A member that is missing, or of another type or range, reads as WF_UNKNOWN, NAN or NULL. */
int wf_member_get_count (const json_t *object, const char *key);
double wf_member_get_number (const json_t *object, const char *key);
const char *wf_member_get_text (const json_t *object, const char *key);

/* Copies a text as one line without control characters; a missing one becomes empty. */
void wf_member_copy_line (const json_t *object, const char *key, char *out, gsize size);

/* Refuses an object of another schema version. */
gboolean wf_member_check_schema (const json_t *object, GError **error);

/* Reopens the object that @out ends with, and starts an array in it. "]}" closes both. */
void wf_member_begin_array (GString *out, const char *key);

/* Reads the launch fields of a row, and adds that kernel to @list. */
const WfKernel *wf_member_read_kernel (const json_t *row, WfKernelList *list, GError **error);

void wf_device_add_to (const WfDevice *self, WfRecords *records);
gboolean wf_device_read (const json_t *object, WfDevice *out_device, GError **error);

/* The columns that a measurement adds to its row. */
void wf_measurement_add_to (const WfMeasurement *self, WfRecords *records);
gboolean wf_measurement_read (const json_t *row, WfKernelList *strings, WfMeasurement *out,
                              GError **error);

void wf_latency_point_add_to (const WfLatencyPoint *self, WfRecords *records);
gboolean wf_latency_point_read (const json_t *row, WfLatencyPoint *out, GError **error);

/* The rows as they came, so that writing them again loses no column. */
struct WfResultsSource
{
  GPtrArray *lines;
  WfKernelList *kernels;
  gboolean closed;
};

/* The stream's first and last line. No key of theirs is a key of a row. */
void wf_results_add_opening (const WfResults *self, WfRecords *records);
void wf_results_add_closing (const WfResults *self, WfRecords *records);

gboolean wf_results_read_opening (WfResults *self, const json_t *object, GError **error);
void wf_results_read_closing (WfResults *self, const json_t *object);

/* @line is @row's own text, or NULL. */
gboolean wf_results_read_row (WfResults *self, const json_t *row, const char *line, GError **error);

/* The formats for people. */
void wf_results_append_tables (const WfResults *self, GString *out, gboolean markdown);

gboolean wf_mode_parse (const char *key, WfMode *out_mode, GError **error);
