#pragma once

#include <glib.h>

/* Where a warpfit runs: on a server, reached through the user's own ssh, or on this machine. */
typedef struct
{
  const char *name;    /* NULL: this machine. */
  const char *program; /* The path of warpfit, or NULL to use the PATH. */
} WfHost;

/* Refuses a name or a path that ssh, or a shell at either end, could take for anything else. */
gboolean wf_host_check (const WfHost *self, GError **error);

/* The command that runs the host's warpfit with @arguments. A server's shell reads those, so they
 * must be plain words or base64. */
GStrv wf_host_dup_command (const WfHost *self, const char *const *arguments);

/* Sets the error that the exit @status of ssh stands for, and returns FALSE. */
gboolean wf_host_explain (const WfHost *self, int status, GError **error);
