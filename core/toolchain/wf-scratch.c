#include "toolchain/wf-scratch.h"

#include "base/wf-error.h"
#include "base/wf-guard.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_OPEN_FOLDERS 8
#define MAX_SWEEPS 10

struct WfScratch
{
  char *path;
  WfProgress *progress;
  int guard_fd;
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

WfScratch *
wf_scratch_new_in (const char *parent, WfProgress *progress, GError **error)
{
  g_autoptr (WfScratch) self = g_new0 (WfScratch, 1);
  g_autoptr (GError) cause = NULL;

  wf_progress_hold (progress);
  self->progress = progress;
  self->path = wf_guarded_path_new (parent, "warpfit-", &self->guard_fd);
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
  /* TMPDIR may be relative, and the programs that use the folder start elsewhere. */
  g_autofree char *parent = g_canonicalize_filename (g_get_tmp_dir (), NULL);

  return wf_scratch_new_in (parent, progress, error);
}

gint64
wf_folder_get_free_bytes (const char *path)
{
  struct statvfs disk;

  return (gint64)(statvfs (path, &disk) == 0 && disk.f_blocks > 0
                      ? MIN ((double)disk.f_bavail * (double)disk.f_frsize, 0x1p62)
                      : 0x1p62);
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
  if (self->guard_fd >= 0)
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
