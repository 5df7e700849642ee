#pragma once

#include "advice/wf-report.h"
#include "input/project/wf-project.h"
#include "project/source/wf-launch-syntax.h"

/* What the steps that lead to a patch share. */

#define WF_NEEDS_SOURCE "a patch needs the source: give a .cu file or a compile_commands.json"
#define WF_SAME_TEXT "two of the edits change the same text"
#define WF_SHARED_HEADER "it is in a header, which files that were not read may include"
#define WF_CANNOT_SCALE                                                                            \
  "its block and grid are written by a macro, or in another form that cannot be scaled"

/* One way to make a change. */
typedef struct
{
  GPtrArray *edits;
  GPtrArray *tried;    /* What is compiled to test it: the same edits, or stricter ones. */
  gboolean is_at_site; /* It scales the block and the grid, so that their product cannot change. */
} WfCandidate;

/* A new block for one launch site, or a register cap for one definition. */
typedef struct
{
  const WfRow *row;
  WfShape block; /* Zero for a cap. */
  char *place, *text, *snippet;

  GArray *candidates; /* Of WfCandidate, the best first. */
  const WfCandidate *accepted;
  const char *reason; /* Why there is none. */
} WfProposal;

typedef struct
{
  WfProject *project;
  WfLaunchList *launches; /* As wf_patch_plan_dup_launches() gives them. */
  WfReport *report;
  gboolean is_whole; /* Every file that could launch its kernels was read. */

  GArray *proposals;
  GHashTable *codes; /* The WfUserCode of each reading that has been needed. */

  /* If the project is a copy of the user's, what precedes each of its paths, and the user's folder
   * to which paths are shown. Otherwise they are empty and NULL. */
  const char *prefix, *folder;
} WfPatchPlan;

/* Reads the project of the units that @read has, with its gaps. It sets all but `report`. */
gboolean wf_patch_plan_read (WfPatchPlan *self, const WfLaunchList *read,
                             const WfReadOptions *options, GError **error);

/* It may be all zeros. */
void wf_patch_plan_clear (WfPatchPlan *self);

/* "tiled.cu:5", for the absolute path @file. */
char *wf_patch_plan_dup_place (const WfPatchPlan *self, const char *file, int line);

/* In a copy, a file outside it cannot be edited, and one that only the build makes cannot be
 * patched. */
gboolean wf_patch_plan_may_edit (const WfPatchPlan *self, const char *file);

/* The code of @reading, or NULL. */
const WfUserCode *wf_patch_plan_read_code (const WfPatchPlan *self, const WfUnitReading *reading);

/* Finds how the site of @launch is written. Returns why it cannot, or NULL. */
const char *wf_patch_plan_find_site (const WfPatchPlan *self, const WfLaunch *launch,
                                     const WfUserCode **out_code, WfLaunchSyntax *out_site);

/* Adds the @edits that put @attribute on the definition of @launch's kernel, and sets @place to
 * where that is. Returns why it cannot, or NULL. */
const char *wf_patch_plan_edit_bound (const WfPatchPlan *self, const WfLaunch *launch,
                                      const char *attribute, gboolean spills_to_shared,
                                      GPtrArray *edits, char **place);

/* Returns why a file that was not read may launch the kernel of @launch, or NULL. If there is such
 * a reason, a launch bound below the largest block may break the program. */
const char *wf_patch_plan_find_unread_launch (const WfPatchPlan *self, const WfLaunch *launch);

/* Whether one of the @edits is in a header that CUDA files which were not read may include. */
gboolean wf_patch_plan_edits_shared_header (const WfPatchPlan *self, const GPtrArray *edits);

/* The launches of all the files of @project, one file after the other. */
WfLaunchList *wf_patch_plan_dup_launches (const WfProject *project);

/* Takes @text and @snippet. The result is valid until the next one is added. */
WfProposal *wf_patch_plan_propose (const WfPatchPlan *self, const WfRow *row, char *text,
                                   char *snippet);

/* The code of a file that has the kernel of @launch and includes @file, or else of any file that
 * includes @file; NULL if there is none. */
const WfUserCode *wf_patch_plan_get_code (const WfPatchPlan *self, const WfLaunch *launch,
                                          const char *file);

/* How many of the project's files are @file or include it. */
guint wf_patch_plan_count_readers (const WfPatchPlan *self, const char *file);

/* Whether @file is a header that files which were not read may include. With @is_for_host, those of
 * host code count too. */
gboolean wf_patch_plan_may_be_shared (const WfPatchPlan *self, const char *file,
                                      gboolean is_for_host);

/* A copy of the project that has @edits, and is yet to be compiled. */
WfProject *wf_patch_plan_new_copy (const WfPatchPlan *self, GPtrArray *edits);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfPatchPlan, wf_patch_plan_clear)
