#pragma once

#include "base/wf-progress.h"

/* A temporary folder in which a toolkit's program may leave files. Freeing it removes them. */
typedef struct WfScratch WfScratch;

WfScratch *wf_scratch_new (GError **error);
void wf_scratch_free (WfScratch *self);
char *wf_scratch_dup_path (const WfScratch *self, const char *name);

/* Runs @argv, found on PATH, and returns all that it printed. A missing program is
 * WF_ERROR_UNAVAILABLE; one that fails is WF_ERROR_INPUT, with what it printed. */
char *wf_tool_run (const char *const *argv, const WfScratch *scratch, const WfProgress *progress,
                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScratch, wf_scratch_free)
