#include "toolchain/wf-scratch.h"

#include "base/wf-error.h"
#include "base/wf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib-unix.h>
#include <stdio.h>
#include <sys/wait.h>

#define MAX_OPEN_FOLDERS 8

struct WfScratch
{
  char *path;
};

WfScratch *
wf_scratch_new (GError **error)
{
  g_autoptr (GError) cause = NULL;
  const WfScratch scratch = { g_dir_make_tmp ("warpfit-XXXXXX", &cause) };

  if (scratch.path != NULL)
    return g_memdup2 (&scratch, sizeof scratch);
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "no temporary folder: %s", cause->message);
  return NULL;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  remove (path);
  return 0;
}

void
wf_scratch_free (WfScratch *self)
{
  nftw (self->path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  g_free (self->path);
  g_free (self);
}

char *
wf_scratch_dup_path (const WfScratch *self, const char *name)
{
  return g_build_filename (self->path, name, NULL);
}

/* nvcc starts programs of its own, and a group lets one signal stop them all. */
static void
start_group (gpointer unused)
{
  setpgid (0, 0);
}

static gboolean
start (const char *const *argv, const WfScratch *scratch, GPid *out_pid, int *out_fd,
       GError **error)
{
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "TMPDIR", scratch->path, TRUE);
  g_autoptr (GError) cause = NULL;
  int ends[2];

  if (g_unix_open_pipe (ends, FD_CLOEXEC, &cause))
    {
      g_spawn_async_with_fds (NULL, (char **)argv, environment,
                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, start_group, NULL,
                              out_pid, -1, ends[1], ends[1], &cause);
      close (ends[1]);
      *out_fd = ends[0];
      if (cause == NULL)
        return TRUE;
      close (ends[0]);
    }
  if (g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    g_set_error (error, WF_ERROR, WF_ERROR_UNAVAILABLE,
                 "compiling needs %s, which is not on PATH; install the CUDA toolkit, or give the "
                 "compiler's output or a binary instead",
                 argv[0]);
  else
    g_set_error_literal (error, WF_ERROR, WF_ERROR_UNAVAILABLE, cause->message);
  return FALSE;
}

char *
wf_tool_run (const char *const *argv, const WfScratch *scratch, const WfProgress *progress,
             GError **error)
{
  g_autoptr (GBytes) output = NULL;
  g_autofree char *text = NULL;
  int fd, status = 0;
  GPid pid;

  if (!wf_progress_check (progress, error) || !start (argv, scratch, &pid, &fd, error))
    return NULL;
  output = wf_file_load_stream (fd, progress, error);
  close (fd);
  if (output == NULL)
    kill (-pid, SIGKILL);
  while (waitpid (pid, &status, 0) < 0 && errno == EINTR)
    continue;
  if (output == NULL)
    return NULL;

  text = g_utf8_make_valid (g_bytes_get_data (output, NULL), (gssize)g_bytes_get_size (output));
  if (g_spawn_check_wait_status (status, NULL))
    return g_steal_pointer (&text);
  if (*g_strchomp (text) == '\0')
    wf_refuse (error, "%s failed without a message", argv[0]);
  else
    wf_refuse (error, "%s failed:\n%s", argv[0], text);
  return NULL;
}
