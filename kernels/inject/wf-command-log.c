#include "project/wf-command-log-format.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* glibc gives a constructor the program's arguments. */
__attribute__ ((constructor)) static void
log_command (int argc, char *const *argv)
{
  const char *log = getenv (WF_COMMAND_LOG_VARIABLE);
  char path[PATH_MAX], folder[PATH_MAX], program[PATH_MAX];
  int fd;

  if (log == NULL || strcmp (program_invocation_short_name, "nvcc") != 0
      || getcwd (folder, sizeof folder) == NULL || realpath ("/proc/self/exe", program) == NULL)
    return;
  snprintf (path, sizeof path, "%s/XXXXXX", log);
  fd = mkostemp (path, O_CLOEXEC);
  if (fd < 0)
    return;
  dprintf (fd, "%s%c%s%c", folder, 0, program, 0);
  for (int i = 1; i < argc; i++)
    dprintf (fd, "%s%c", argv[i], 0);
  close (fd);
}
