#include "toolchain/wf-scratch.h"

#include "base/wf-error.h"

#include <ftw.h>
#include <stdio.h>

#define MAX_OPEN_FOLDERS 8
#define MAX_SWEEPS 10

struct WfScratch
{
  char *path;
  WfProgress *progress;
};

WfScratch *
wf_scratch_new (WfProgress *progress, GError **error)
{
  g_autoptr (GError) cause = NULL;
  WfScratch scratch = { .progress = progress };

  wf_progress_hold (progress);
  scratch.path = g_dir_make_tmp ("warpfit-XXXXXX", &cause);
  if (scratch.path != NULL)
    return g_memdup2 (&scratch, sizeof scratch);
  wf_progress_release (progress);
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
  /* A process that was left behind may add a file as we go. */
  for (int i = 0; i < MAX_SWEEPS && g_file_test (self->path, G_FILE_TEST_EXISTS); i++)
    nftw (self->path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  wf_progress_release (self->progress);
  g_free (self->path);
  g_free (self);
}

char *
wf_scratch_dup_path (const WfScratch *self, const char *name)
{
  return g_build_filename (self->path, name, NULL);
}
