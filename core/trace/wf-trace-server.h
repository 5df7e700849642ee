#pragma once

#include "base/wf-records.h"
#include "trace/wf-recording.h"

/* Records a program for a client, to which it sends the lines of wf-trace-wire.h. */
typedef struct
{
  WfRecording recording;

  /* Returns FALSE once the client has gone, which stops the program. */
  gboolean (*send) (const char *bytes, gsize length);

  gboolean is_deserted;

  /* Private. */
  gint64 beat_us, report_us, step_us;
} WfTraceServer;

/* Sets the `environment` of a request in this process. */
void wf_trace_server_set_variables (const char *const *items);

/* Fills in the functions of its recording. */
void wf_trace_server_init (WfTraceServer *self, gboolean (*send) (const char *bytes, gsize length));

/* Sends the trace as it is. The last one must have an end. */
void wf_trace_server_report (WfTraceServer *self);

/* Send news of a tuning: a line for the user, and a report of its progress. Now and then, that
 * brings the variants so far. */
void wf_trace_server_say (WfTraceServer *self, const char *text);
void wf_trace_server_step (WfTraceServer *self, const char *step, gsize done, gsize total);
