#pragma once

#include "base/wf-progress.h"

/* A temporary folder in which another program may leave files. It is removed when it is freed, or
 * when this process ends in any way. */
typedef struct WfScratch WfScratch;

/* Holds @progress, as wf_progress_hold() does, for as long as the folder exists. */
WfScratch *wf_scratch_new (WfProgress *progress, GError **error);

/* The same, in @parent instead of TMPDIR. */
WfScratch *wf_scratch_new_in (const char *parent, WfProgress *progress, GError **error);
void wf_scratch_free (WfScratch *self);

/* A file in the folder, or the folder itself if @name is NULL. */
char *wf_scratch_dup_path (const WfScratch *self, const char *name);

/* Both set @error: to say that TMPDIR is full, and to say why writing there failed with @cause. */
void wf_scratch_refuse_full (GError **error);
void wf_scratch_explain (const GError *cause, GError **error);

/* The room that is left on its disk; more than any disk has if that is not known. */
gint64 wf_folder_get_free_bytes (const char *path);

/* Removes a folder with all that is in it, and follows no link. */
void wf_folder_remove (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScratch, wf_scratch_free)
