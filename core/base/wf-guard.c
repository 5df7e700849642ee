#include "base/wf-guard.h"

#include <unistd.h>

static void
leave_session (gpointer unused)
{
  setsid ();
}

/* The guard is a shell that reads from a pipe which only this process holds open. It tries several
 * times, because a child that has outlived this process may still be adding files. It starts before
 * the path exists, so that there is no moment without it. */
char *
wf_guarded_path_new (const char *folder, const char *prefix, int *out_fd)
{
  static const char script[] = "read -r _; for _ in 1 2 3 4 5 6 7 8 9 10; do "
                               "command -p rm -rf -- \"$0\" && exit; command -p sleep 1; done";
  g_autofree char *id = g_uuid_string_random (), *name = g_strconcat (prefix, id, NULL);
  char *path = g_build_filename (folder, name, NULL);

  *out_fd = -1;
  g_spawn_async_with_pipes (
      NULL, (char **)(const char *[]){ "/bin/sh", "-c", script, path, NULL }, NULL,
      G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
      leave_session, NULL, NULL, out_fd, NULL, NULL, NULL);
  return path;
}
