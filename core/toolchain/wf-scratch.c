#include "toolchain/wf-scratch.h"

#include "base/wf-error.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_OPEN_FOLDERS 8
#define MAX_SWEEPS 10

struct WfScratch
{
  char *path;
  WfProgress *progress;
  int guard_fd; /* Or 0. */
};

void
wf_scratch_refuse_full (GError **error)
{
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT,
               "the temporary folder %s is full. Make room there, or set TMPDIR to another place",
               g_get_tmp_dir ());
}

void
wf_scratch_explain (const GError *cause, GError **error)
{
  if (g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOSPC))
    wf_scratch_refuse_full (error);
  else
    g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "no temporary folder: %s", cause->message);
}

static void
leave_session (gpointer unused)
{
  setsid ();
}

/* The guard is a shell that reads from a pipe which only this process holds open. When the pipe
 * closes, for whatever reason, the shell removes the folder. It tries several times, because a
 * child that has outlived this process may still be adding files. */
static void
start_guard (WfScratch *self)
{
  static const char script[] = "read -r _; for _ in 1 2 3 4 5 6 7 8 9 10; do "
                               "command -p rm -rf -- \"$0\" && exit; command -p sleep 1; done";

  g_spawn_async_with_pipes (
      NULL, (char **)(const char *[]){ "/bin/sh", "-c", script, self->path, NULL }, NULL,
      G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
      leave_session, NULL, NULL, &self->guard_fd, NULL, NULL, NULL);
}

/* The guard starts before the folder is made, so that there is no moment without one. */
WfScratch *
wf_scratch_new_in (const char *parent, WfProgress *progress, GError **error)
{
  g_autofree char *id = g_uuid_string_random (), *name = g_strconcat ("warpfit-", id, NULL);
  WfScratch scratch = { g_build_filename (parent, name, NULL), progress };
  g_autoptr (WfScratch) self = g_memdup2 (&scratch, sizeof scratch);
  g_autoptr (GError) cause = NULL;

  wf_progress_hold (progress);
  start_guard (self);
  if (g_mkdir (self->path, 0700) == 0)
    return g_steal_pointer (&self);
  cause = g_error_new (G_FILE_ERROR, g_file_error_from_errno (errno), "%s: %s", parent,
                       g_strerror (errno));
  wf_scratch_explain (cause, error);
  return NULL;
}

WfScratch *
wf_scratch_new (WfProgress *progress, GError **error)
{
  return wf_scratch_new_in (g_get_tmp_dir (), progress, error);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  remove (path);
  return 0;
}

void
wf_folder_remove (const char *path)
{
  /* Repeat, because a leftover child process may still be adding files. */
  for (int i = 0; i < MAX_SWEEPS && g_file_test (path, G_FILE_TEST_EXISTS); i++)
    nftw (path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void
wf_scratch_free (WfScratch *self)
{
  wf_folder_remove (self->path);
  if (self->guard_fd > 0)
    close (self->guard_fd);
  wf_progress_release (self->progress);
  g_free (self->path);
  g_free (self);
}

char *
wf_scratch_dup_path (const WfScratch *self, const char *name)
{
  return g_build_filename (self->path, name, NULL);
}
