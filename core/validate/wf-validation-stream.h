#pragma once

#include "advice/wf-row.h"
#include "validate/wf-validation.h"

/* Where the lines of a validation go, whether they are made here or come from a server. They are
 * read back into `results`, so what is shown is always what a saved stream would show. */
typedef struct
{
  WfValidation *results;
  WfProgress *progress;

  /* Optional. It gets each line, without its newline. */
  gboolean (*echo) (const char *line, gpointer data, GError **error);
  gpointer echo_data;

  gint64 opened_us; /* Private. */
} WfValidationStream;

/* Takes a @line that was made elsewhere, and has been parsed into @object. */
gboolean wf_validation_put (WfValidationStream *stream, json_t *object, const char *line,
                            GError **error);

/* @seed is that of a sweep, or WF_UNKNOWN. */
gboolean wf_validation_open (WfValidationStream *stream, WfMode mode, const WfDevice *device,
                             int seed, guint expected, GError **error);

gboolean wf_validation_add_measurement (WfValidationStream *stream, const WfRow *row,
                                        const WfMeasurement *measurement, GError **error);
gboolean wf_validation_add_point (WfValidationStream *stream, const WfLatencyPoint *point,
                                  GError **error);

/* Writes the summary, if the stream is open. The run counts as stopped if results are missing.
 * @differences and @derived_arch may be NULL. */
gboolean wf_validation_close (WfValidationStream *stream, const GPtrArray *differences,
                              const char *derived_arch, GError **error);
