#pragma once

#include "base/wf-progress.h"

/* A temporary folder in which another program may leave files. Freeing it removes them. */
typedef struct WfScratch WfScratch;

/* It holds @progress for as long as it exists. */
WfScratch *wf_scratch_new (WfProgress *progress, GError **error);
void wf_scratch_free (WfScratch *self);

/* A file in the folder, or the folder itself if @name is NULL. */
char *wf_scratch_dup_path (const WfScratch *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScratch, wf_scratch_free)
