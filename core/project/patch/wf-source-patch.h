#pragma once

#include <glib.h>

/* One change that the advice or a tuning asks of the source. */
typedef struct
{
  char *place; /* "tiled.cu:43". */
  char *text;  /* What changes, and what came of it. */
  /* Why it is not in the patch, and the code to write by hand, which may be NULL. Both are NULL for
   * a change that is in the patch. */
  char *reason, *snippet;
} WfPatchItem;

/* Edits of the user's source, and the changes that were left out. */
typedef struct
{
  char *summary; /* What shows that the edits are right, or why there are none. */
  GArray *items; /* Of WfPatchItem. */
  char *diff;    /* It may be empty, and need not be UTF-8. */
  char *folder;  /* Where it applies. */
} WfSourcePatch;

/* Takes @summary. It has no items and no edits. */
WfSourcePatch *wf_source_patch_new (char *summary);
void wf_source_patch_free (WfSourcePatch *self);

/* Copies the texts. It keeps the @snippet only if there is a @reason. */
void wf_source_patch_add_item (const WfSourcePatch *self, const char *place, const char *text,
                               const char *reason, const char *snippet);

/* How many of its items are in the patch. */
guint wf_source_patch_count_changes (const WfSourcePatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSourcePatch, wf_source_patch_free)
