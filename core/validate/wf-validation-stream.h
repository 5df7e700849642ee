#pragma once

#include "base/wf-progress.h"
#include "validate/wf-validation.h"

/* Where the lines of a run go, whether they are made here or come from a server. They are read
 * back into `results`, so what is shown is always what a saved stream would show. */
typedef struct
{
  WfResults *results;

  /* Both are optional. `echo` gets each line, without its end. */
  gboolean (*echo) (const char *line, GError **error);
  WfProgress *progress;

  gint64 opened_us;
} WfStream;

gboolean wf_stream_put (WfStream *self, const char *line, GError **error);

gboolean wf_stream_open (WfStream *self, WfMode mode, const WfDevice *device, int seed,
                         guint expected, GError **error);
gboolean wf_stream_add_measurement (WfStream *self, const WfRow *row,
                                    const WfMeasurement *measurement, GError **error);
gboolean wf_stream_add_point (WfStream *self, const WfLatencyPoint *point, GError **error);

/* Closes an open stream: as stopped if results are missing. The middle two may be NULL. */
gboolean wf_stream_close (WfStream *self, GPtrArray *differences, const char *derived_arch,
                          GError **error);
