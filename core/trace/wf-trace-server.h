#pragma once

#include "base/wf-records.h"
#include "trace/wf-recording.h"

/* Records a program for a client, to which it sends the lines of wf-trace-wire.h. */
typedef struct
{
  WfRecording recording;

  /* Returns FALSE once the client has gone, which stops the program. */
  gboolean (*send) (const char *bytes, gsize length);

  /* Private. */
  gboolean is_deserted;
  gint64 beat_us, report_us;
} WfTraceServer;

/* Fills in the functions of its recording. */
void wf_trace_server_init (WfTraceServer *self, gboolean (*send) (const char *bytes, gsize length));

/* Sends the trace as it is. The last one must have an end. */
void wf_trace_server_report (WfTraceServer *self);
