#pragma once

#include "run/wf-stream.h"

/* A server, reached through the user's own ssh. Its diagnostics go straight to our stderr. */
typedef struct
{
  const char *name;    /* NULL: this machine. */
  const char *program; /* Where warpfit is there. NULL: on its PATH. */
} WfHost;

/* Refuses a name or a path that ssh, or a shell at either end, could take for anything else. */
gboolean wf_host_check (const WfHost *self, GError **error);

/* Both run the server's warpfit with @arguments, which must be a constant, because a shell reads
 * them. Anything that varies goes in @request, on its stdin. */

/* Passes the run that it prints to @stream. Fails unless that is complete. */
gboolean wf_host_stream (const WfHost *self, const char *arguments, GBytes *request,
                         WfStream *stream, GError **error);

/* Returns all that it prints. */
GString *wf_host_ask (const WfHost *self, const char *arguments, GError **error);

/* Our request was sound, so an answer that cannot be read is the server's fault. Takes @cause, and
 * returns FALSE. */
gboolean wf_host_blame (const WfHost *self, GError *cause, GError **error);
