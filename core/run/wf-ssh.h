#pragma once

#include <glib.h>

/* What the server's warpfit is asked for. Its arguments are constants: the work goes over stdin. */
typedef enum
{
  WF_SSH_VALIDATE,
  WF_SSH_LIST_DEVICES,
} WfSshTask;

/* The command line that runs @program (NULL for "warpfit") on @host. Refuses a host or a path that
 * ssh, or a shell at either end, could take for anything else. */
GStrv wf_ssh_dup_argv (const char *host, const char *program, WfSshTask task, GError **error);

/* Sets the error that ssh's exit @status stands for; -1 if a signal ended it. Returns FALSE. */
gboolean wf_ssh_explain (const char *host, const char *program, int status, GError **error);
