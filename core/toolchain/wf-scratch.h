#pragma once

#include <glib.h>

/* A temporary folder in which a toolkit's program may leave files. Freeing it removes them. */
typedef struct WfScratch WfScratch;

WfScratch *wf_scratch_new (GError **error);
void wf_scratch_free (WfScratch *self);

/* A file in the folder, or the folder itself if @name is NULL. */
char *wf_scratch_dup_path (const WfScratch *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScratch, wf_scratch_free)
