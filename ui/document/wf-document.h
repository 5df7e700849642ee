#pragma once

#include "document/wf-item.h"
#include "document/wf-source.h"
#include "validate/wf-validation.h"

/* What a window shows: kernels, the target they are judged on, what-ifs and measurements. Until
 * something is loaded it is a calculator: one kernel without real figures, which is edited
 * outright. It emits "changed" after every change, and there is always a current item. */
#define WF_TYPE_DOCUMENT (wf_document_get_type ())
G_DECLARE_FINAL_TYPE (WfDocument, wf_document, WF, DOCUMENT, GObject)

WfDocument *wf_document_new (const WfCatalog *catalog);
const WfCatalog *wf_document_get_catalog (const WfDocument *self);

/* ---- Kernels ---- */

/* What a load is compared with, to mark the kernels that got better or worse. */
typedef enum
{
  WF_COMPARE_NEVER,
  WF_COMPARE_WITH_SHOWN,
  WF_COMPARE_WITH_LAST_DIFFERENT, /* For a watched file, which one build may touch twice. */
} WfCompare;

/* Keeps the what-ifs, and the current kernel if @kernels has one of its name. */
void wf_document_load (WfDocument *self, WfKernelList *kernels, WfSource *source,
                       WfCompare compare);
void wf_document_show_calculator (WfDocument *self);

/* The calculator's kernel, also while it is not shown. */
const WfKernel *wf_document_get_calculator (const WfDocument *self);

/* NULL for the calculator. */
WfSource *wf_document_get_source (const WfDocument *self);

/* The real figures, and a WfItem for each of its rows. Both are replaced together. */
const WfReport *wf_document_get_report (const WfDocument *self);
GPtrArray *wf_document_get_items (const WfDocument *self);

/* NULL if the report has no row for @kernel. */
WfItem *wf_document_find_item (const WfDocument *self, const WfKernel *kernel);

WfItem *wf_document_get_current (const WfDocument *self);
void wf_document_set_current (WfDocument *self, WfItem *item);

/* The current item's row, with its what-if. */
const WfRow *wf_document_get_row (const WfDocument *self);

/* The current kernel's builds (WfKernel), itself first. The what-if's launch is laid over all of
 * them, and its compiled figures only over the first. The calculator's is built for no device. */
GArray *wf_document_dup_builds (const WfDocument *self);

/* ---- Judging ---- */

WfTarget wf_document_get_target (const WfDocument *self);
void wf_document_set_target (WfDocument *self, WfTarget target);
gboolean wf_document_get_opt_in (const WfDocument *self);
void wf_document_set_opt_in (WfDocument *self, gboolean opt_in);

/* Whether curves show warps rather than percent. */
gboolean wf_document_get_shows_warps (const WfDocument *self);
void wf_document_set_shows_warps (WfDocument *self, gboolean shows_warps);

/* ---- What-ifs ---- */

/* Makes the current kernel's fields those of @kernel. */
void wf_document_edit (WfDocument *self, const WfKernel *kernel);

/* Edits one of the main inputs, and holds the block size where it is. */
void wf_document_move (WfDocument *self, WfAxis axis, int value);

/* Gives the current kernel its real values back, for bit 1 << field of each of @fields. */
void wf_document_reset (WfDocument *self, guint fields);

/* Every WfWhatIf, also those whose kernel is not loaded. The setter takes the array. */
const GPtrArray *wf_document_get_what_ifs (const WfDocument *self);
void wf_document_take_what_ifs (WfDocument *self, GPtrArray *what_ifs);

/* The revision rises with each edit. Saving one leaves later edits unsaved. */
guint wf_document_get_revision (const WfDocument *self);
void wf_document_mark_saved (WfDocument *self, guint revision);
gboolean wf_document_has_unsaved_what_ifs (const WfDocument *self);

/* ---- Measurements ---- */

/* The last run of each mode is kept, a sweep counting as WF_MODE_LAUNCHES; NULL if there is none.
 */
const WfValidation *wf_document_get_results (const WfDocument *self, WfMode mode);
void wf_document_take_results (WfDocument *self, WfValidation *results);
void wf_document_clear_results (WfDocument *self);
