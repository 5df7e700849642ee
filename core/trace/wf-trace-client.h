#pragma once

#include "model/wf-catalog.h"
#include "run/wf-ssh.h"
#include "trace/wf-trace.h"

/* Has a server trace a program, and perhaps tune it. */
typedef struct
{
  const WfHost *host;
  const char *arguments; /* Of its warpfit, before the request: "trace". */
  gboolean goes_on;      /* Its work does not end with the program. */
  WfCatalog *catalog;
  WfProgress *progress;

  /* They get what the program prints to stdout, and the server's notices. */
  gboolean (*print) (const char *bytes, gsize length);
  void (*say) (const char *text);
} WfTraceClient;

/* Whether or not it fails, @trace then holds all that arrived. */
gboolean wf_trace_client_run (const WfTraceClient *self, WfTrace *trace, GError **error);
