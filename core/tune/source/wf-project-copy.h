#pragma once

#include "project/patch/wf-patch-plan.h"
#include "toolchain/wf-scratch.h"
#include "tune/source/wf-worktree.h"
#include "tune/wf-tune-job.h"

/* The user's project, copied and built once as it is, and read from the commands of that build. */
typedef struct
{
  WfScratch *scratch;
  char *folder; /* Its real path. All the copies are in it. */
  WfBuildSetup setup;
  WfWorktree *original;
  gint64 build_us;
  guint n_worktrees; /* How many more copies the processors and the disk have room for. */

  WfReadOptions options;
  WfPatchPlan plan;
} WfProjectCopy;

/* Copies and builds the project of @job, in which the program of @recording is to run. */
WfProjectCopy *wf_project_copy_new (const WfTuneJob *job, const WfRecording *recording,
                                    gint64 end_us, GError **error);
void wf_project_copy_free (WfProjectCopy *self);

/* Fills in `plan`. @arch is for the commands that name none. */
gboolean wf_project_copy_read (WfProjectCopy *self, const WfArch *arch, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfProjectCopy, wf_project_copy_free)
