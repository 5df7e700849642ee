#pragma once

#include "hardware/wf-catalog.h"
#include "run/wf-ssh.h"
#include "trace/wf-trace.h"

/* Starts a warpfit as a server, to trace a program and perhaps tune it, and reads its results. To
 * pass your own data to the callbacks, embed this as the first member of a larger struct. */
typedef struct WfTraceClient WfTraceClient;

struct WfTraceClient
{
  const WfHost *host;    /* If it has no name, its `program` is run on this machine. */
  const char *arguments; /* The server's arguments before the request, such as "trace". */
  gboolean goes_on;      /* The server keeps working after the program ends, as a tuning does. */
  WfCatalog *catalog;
  WfProgress *progress;

  /* `print` gets what the program prints to stdout, and `say` the server's notices. */
  gboolean (*print) (WfTraceClient *self, const char *bytes, gsize length);
  void (*say) (WfTraceClient *self, const char *text);

  /* Optional. It is called whenever @trace has a new list of launches. The client never changes a
   * list afterwards. */
  void (*update) (WfTraceClient *self, const WfTrace *trace);

  /* If set, the program shares neither our stdin nor our stderr, and `print` gets its stderr
   * too. */
  gboolean is_detached;
};

/* Whether or not it fails, @trace then holds all that arrived. */
gboolean wf_trace_client_run (WfTraceClient *self, WfTrace *trace, GError **error);
