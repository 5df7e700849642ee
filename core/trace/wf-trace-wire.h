#pragma once

#include "hardware/wf-catalog.h"
#include "trace/wf-trace.h"

/* What passes between a trace's client and its server, which are of one version.
 *
 * The request is one word of base64 on the server's command line, where no shell can alter it, and
 * stdin stays free for the program. The server prints JSON lines, whose first key is "trace":
 *
 *   output    Some of the program's stdout, in base64.
 *   notice    A line for the user, about a tuning.
 *   step      How far a tuning is.
 *   use       A row of the trace, with the stage of its tuning.
 *   revision  One of the rows again, while it is being tuned.
 *   state     The rest of the trace. With the rows since the last state, it replaces all before.
 *
 * So the client has the trace so far at whatever moment it loses the server. */

#define WF_WIRE_KEY "trace"
#define WF_WIRE_START "{\"" WF_WIRE_KEY "\":"

char *wf_trace_request_encode (const WfTraceRequest *request);

/* The argv that starts a server for @request on this machine. @arguments is split at spaces. */
GStrv wf_trace_request_dup_command (const WfTraceRequest *request, const char *program,
                                    const char *arguments);

/* The returned array owns the strings of @out_request, and must outlive it. */
GPtrArray *wf_trace_request_decode (const char *word, WfTraceRequest *out_request, GError **error);

void wf_trace_add_state (const WfTrace *self, WfRecords *records);

/* @catalog gains the architectures that the trace has derived. */
gboolean wf_trace_read_state (WfTrace *self, WfMembers state, WfCatalog *catalog, GError **error);
