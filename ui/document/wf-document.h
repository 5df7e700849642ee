#pragma once

#include "document/wf-item.h"
#include "document/wf-offered-patch.h"
#include "document/wf-source.h"
#include "validate/wf-validation.h"

#include <gtk/gtk.h>

/* What a window shows: kernels, the target they are evaluated on, what-ifs and measurements. Until
 * something is loaded it is a calculator: one kernel without real figures, which is edited
 * outright. There is always a current item. It needs no display.
 *
 * A long list of kernels is evaluated on another thread. Until that is done, the document goes on
 * showing what it had, so a load or a new target may take effect after the call has returned.
 *
 * Its properties are those of the getters below: "source", "report", "current", "row", "opt-in",
 * "shows-warps", "modified", "results" and "patch". "row" is notified whenever the figures on show
 * may have changed, and "report" whenever all were evaluated anew, as they are for another target.
 */
#define WF_TYPE_DOCUMENT (wf_document_get_type ())
G_DECLARE_FINAL_TYPE (WfDocument, wf_document, WF, DOCUMENT, GObject)

WfDocument *wf_document_new (const WfCatalog *catalog);
const WfCatalog *wf_document_get_catalog (const WfDocument *self);

/* ---- Kernels ---- */

/* What newly loaded kernels are compared with, to mark those that got better or worse. */
typedef enum
{
  WF_COMPARE_NEVER,
  WF_COMPARE_WITH_SHOWN,
  WF_COMPARE_AS_BEFORE, /* With whatever the last load was compared with. */
} WfCompare;

/* Keeps the what-ifs, and the current kernel if @launches has one of its name. */
void wf_document_load (WfDocument *self, WfLaunchList *launches, WfSource *source,
                       WfCompare compare);

/* The same, for the part of a project that has compiled so far. */
void wf_document_load_part (WfDocument *self, WfLaunchList *launches, WfSource *source,
                            WfCompare compare);

/* The same, for what a run has recorded, which counts as unsaved. While it @is_growing, a current
 * kernel that is not yet among the @launches becomes current again when it appears. */
void wf_document_load_run (WfDocument *self, WfLaunchList *launches, WfSource *source,
                           WfCompare compare, gboolean is_growing);

/* Whether what was loaded last is on show. */
gboolean wf_document_is_settled (const WfDocument *self);

void wf_document_show_calculator (WfDocument *self);

/* The calculator's kernel, also while it is not shown. */
const WfLaunch *wf_document_get_calculator (const WfDocument *self);

/* NULL for the calculator. */
WfSource *wf_document_get_source (const WfDocument *self);

/* The source of the last load, even if that is still being evaluated and is not yet shown. */
WfSource *wf_document_get_latest_source (const WfDocument *self);

/* The program whose run is on show, or NULL. */
WfProgram *wf_document_get_program (const WfDocument *self);

/* The kernels of the project that is on show, or that was open when the program on show was run; or
 * NULL. */
WfLaunchList *wf_document_get_project (const WfDocument *self);

/* The results as they were read, without any what-ifs. */
WfEvaluation *wf_document_get_evaluation (const WfDocument *self);
WfReport *wf_document_get_report (const WfDocument *self);

/* NULL for a kernel that has no what-if and has not been current. */
WfItem *wf_document_find_item (const WfDocument *self, guint index);

/* One of the report's rows, with its what-if. */
const WfRow *wf_document_get_tried_row (const WfDocument *self, const WfRow *real);

/* All the rows (const WfRow *), with their what-ifs. */
GPtrArray *wf_document_dup_rows (const WfDocument *self);

WfItem *wf_document_get_current (const WfDocument *self);

/* These make a kernel current. The first shows the launch that the kernel showed last, and the
 * second the launch of @real. */
void wf_document_show_kernel (WfDocument *self, guint index);
void wf_document_show_row (WfDocument *self, const WfRow *real);

/* Chooses what the next load shows: @launch, which is one of @launches, or the kernel in most
 * trouble if @launch is NULL. */
void wf_document_aim_at (WfDocument *self, const WfLaunchList *launches, const WfLaunch *launch);

/* The current item's row, with its what-if and without. */
const WfRow *wf_document_get_row (const WfDocument *self);
const WfRow *wf_document_get_real_row (const WfDocument *self);

/* As wf_item_dup_builds() for the current kernel. The calculator's kernel gets no architecture, so
 * it applies to any device. */
GArray *wf_document_dup_builds (const WfDocument *self);

/* ---- Options ---- */

/* The target that the kernels are evaluated on. Setting it is the user's choice. */
WfTarget wf_document_get_target (const WfDocument *self);
void wf_document_set_target (WfDocument *self, WfTarget target);

/* Evaluates on the @target that an input calls for. The user's choice is remembered for the next
 * input, and for the calculator. */
void wf_document_follow_input (WfDocument *self, WfTarget target);
WfTarget wf_document_get_chosen_target (const WfDocument *self);

gboolean wf_document_get_opt_in (const WfDocument *self);
void wf_document_set_opt_in (WfDocument *self, gboolean opt_in);

/* Whether curves show warps rather than percent. */
gboolean wf_document_get_shows_warps (const WfDocument *self);
void wf_document_set_shows_warps (WfDocument *self, gboolean shows_warps);

/* ---- What-ifs ---- */

/* Makes the current kernel's fields those of @launch. */
void wf_document_edit (WfDocument *self, const WfLaunch *launch);

/* Takes the block size of @launch as the one that the current kernel is launched with. */
void wf_document_state_threads (WfDocument *self, const WfLaunch *launch);

/* Gives or withdraws the user's word on the current kernel, for all its builds and launches. */
void wf_document_vouch (WfDocument *self, gboolean works_at_any_size);

/* Sets the current kernel's value on @axis, as a slider does. If the block size was not stated, it
 * is fixed at its present value. */
void wf_document_move (WfDocument *self, WfAxis axis, int value);

/* Gives the current kernel its real values back for @fields. */
void wf_document_reset (WfDocument *self, WfFields fields);

/* Every WfWhatIf, also those whose kernel is not loaded. The setter takes the array, which
 * is from a saved file. */
const GPtrArray *wf_document_get_what_ifs (const WfDocument *self);
void wf_document_take_what_ifs (WfDocument *self, GPtrArray *what_ifs);

/* ---- Measurements ---- */

/* The document keeps the last validation of each mode, and files a sweep under WF_MODE_LAUNCHES.
 * The getter returns NULL if there is none. */
const WfValidation *wf_document_get_results (const WfDocument *self, WfMode mode);
void wf_document_take_results (WfDocument *self, WfValidation *results, gboolean is_saved);
void wf_document_clear_results (WfDocument *self);

/* ---- The patch ---- */

/* The patch that came with the kernels, or was offered for them; or NULL. It stays through rebuilds
 * and further runs, so that it can still be undone. */
WfOfferedPatch *wf_document_get_patch (const WfDocument *self);

/* Replaces it with the one that wf_offered_patch_new() makes of @saved. NULL removes it. */
void wf_document_offer_patch (WfDocument *self, json_t *saved);

/* ---- Unsaved work ---- */

/* A set of the things that exist only in the document until they are saved. */
typedef enum
{
  WF_WORK_NONE = 0,
  WF_WORK_WHAT_IFS = 1 << 0,
  WF_WORK_RUN = 1 << 1, /* A trace, with its tunings. */
  WF_WORK_LAUNCH_RESULTS = 1 << 2,
  WF_WORK_CURVE_RESULTS = 1 << 3,
  WF_WORK_LATENCY_RESULTS = 1 << 4,
  WF_WORK_RESULTS = WF_WORK_LAUNCH_RESULTS | WF_WORK_CURVE_RESULTS | WF_WORK_LATENCY_RESULTS,
  WF_WORK_ALL = WF_WORK_WHAT_IFS | WF_WORK_RUN | WF_WORK_RESULTS,
} WfWork;

WfWork wf_work_for_results (WfMode mode);

/* Some work, as it stood at one moment. */
typedef struct
{
  WfWork work;
  guint revision;
} WfRevision;

/* A save takes the revision when it starts, and marks it when it is done. So what changes meanwhile
 * still counts as unsaved. */
WfRevision wf_document_get_revision (const WfDocument *self, WfWork work);
void wf_document_mark_saved (WfDocument *self, WfRevision revision);

/* The document is "modified" while it has any. */
WfWork wf_document_get_unsaved (const WfDocument *self);
