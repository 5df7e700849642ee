#pragma once

#include "model/wf-catalog.h"
#include "run/wf-ssh.h"
#include "trace/wf-trace.h"

/* Has a server trace a program, and perhaps tune it. To give the functions more to work with, embed
 * this as the first member of a larger struct. */
typedef struct WfTraceClient WfTraceClient;

struct WfTraceClient
{
  const WfHost *host;    /* Without a name, the server is its `program` on this machine. */
  const char *arguments; /* Of its warpfit, before the request: "trace". */
  gboolean goes_on;      /* Its work does not end with the program. */
  WfCatalog *catalog;
  WfProgress *progress;

  /* They get what the program prints to stdout, and the server's notices. */
  gboolean (*print) (WfTraceClient *self, const char *bytes, gsize length);
  void (*say) (WfTraceClient *self, const char *text);

  /* Optional: called whenever @trace has new uses. They are not changed again. */
  void (*update) (WfTraceClient *self, const WfTrace *trace);

  /* The program shares neither our stdin nor our stderr. `print` gets its errors too. */
  gboolean is_detached;
};

/* Whether or not it fails, @trace then holds all that arrived. */
gboolean wf_trace_client_run (WfTraceClient *self, WfTrace *trace, GError **error);
