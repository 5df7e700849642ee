#pragma once

#include "validate/wf-request.h"
#include "validate/wf-validation-stream.h"

/* A server, reached through the user's own ssh. Its diagnostics go straight to our stderr. */
typedef struct
{
  const char *host;    /* NULL: this machine. */
  const char *program; /* NULL: "warpfit". */
} WfRemote;

/* Refuses a program without a host, and either if it is not plain. */
gboolean wf_remote_check (const WfRemote *self, GError **error);

/* As wf_validate(), on the server. */
gboolean wf_remote_run (const WfRemote *self, const WfRequest *request, const WfCatalog *catalog,
                        WfStream *stream, GError **error);

/* As wf_gpu_list(), on the server. */
GArray *wf_remote_list (const WfRemote *self, GError **error);
