#pragma once

#include "advice/wf-report.h"
#include "input/wf-read-options.h"

/* One change that the advice asks of the source. */
typedef struct
{
  char *place; /* "tiled.cu:43". */
  char *text;  /* What changes, and what the compiler made of it. */
  /* Why it is not in the patch, and the code to write by hand, which may be NULL. Both are NULL for
   * a change that is in the patch. */
  char *reason, *snippet;
} WfPatchItem;

/* The edits that are proved to leave a program's results as they are. All of them together were
 * compiled in a copy, and their launches read back. */
typedef struct
{
  GPtrArray *edits;  /* Of WfEdit, each of a range. */
  GHashTable *texts; /* The text that each file had when its edits were made. */
  GArray *items;     /* Of WfPatchItem. */
} WfSourcePatch;

/* For the kernels of @report, which must have been read from source with @read_options and
 * evaluated with @report_options. It goes by the launches that the source has, whatever other
 * inputs say. */
WfSourcePatch *wf_source_patch_new (const WfReport *report, const WfReportOptions *report_options,
                                    const WfReadOptions *read_options, GError **error);
void wf_source_patch_free (WfSourcePatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSourcePatch, wf_source_patch_free)
