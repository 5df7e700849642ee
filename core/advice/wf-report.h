#pragma once

#include "advice/wf-kernel.h"
#include "kernel/wf-launch-list.h"

typedef struct
{
  WfTarget target;
  const char *const *patterns; /* Keep only the kernels that one of them matches; NULL keeps all. */
  const char *const *excluded; /* Then leave out those that one of these matches; or NULL. */
  gboolean opt_in;
  /* The front end's wording of remedies, which is appended to warnings; or NULL. */
  const WfRemedies *remedies;

  /* The other side of a diff, or NULL. A pattern that matches only there gives no warning. */
  const WfLaunchList *compared_launches;
} WfReportOptions;

/* The results for the launches of a list. A report holds a reference to the list and borrows the
 * catalog. It never changes once it is shared, so any thread may read it. */
typedef struct
{
  WfLaunchList *launches;
  const WfCatalog *catalog;
  const WfRemedies *remedies;
  GArray *rows;     /* Of WfRow, in input order. */
  GArray *kernels;  /* Of WfKernel: the same rows, kernel by kernel. */
  GArray *warnings; /* Of WfWarning: those from reading the inputs, then the report's own. */
  guint n_hidden;   /* The kernels that wf_report_new_of_worst() left out. */

  /* Private. */
  WfFamilies *families;
  WfRankSpreads *rank_spreads;
  GStringChunk *strings;
  const WfRow **order;
  WfLaunch *copies;
  WfCapped *capped; /* What its rows point to, once wf_next_caps_compile() has run. */
} WfReport;

/* With a target, each kernel has rows only for the code that the driver would pick there. */
WfReport *wf_report_new (WfLaunchList *launches, const WfCatalog *catalog,
                         const WfReportOptions *options);

/* Every kernel on each of @archs (const WfArch *) in turn; the options' target is not used. */
WfReport *wf_report_new_matrix (WfLaunchList *launches, const WfCatalog *catalog,
                                const WfReportOptions *options, const GPtrArray *archs,
                                GError **error);

/* A report of some of @like's @rows (const WfRow *), or of what-ifs on them, with its warnings. It
 * copies their launches, whose strings must be those of @like's list. */
WfReport *wf_report_new_of_rows (const WfReport *like, const GPtrArray *rows);

/* The same for @rows whose launches were changed, so that their safe sizes are found again. */
WfReport *wf_report_new_of_edited_rows (const WfReport *like, const GPtrArray *rows);

/* A report of at most @max_kernels kernels of @like, taking those in most trouble. With
 * @only_problems, kernels that have no problem are left out. */
WfReport *wf_report_new_of_worst (const WfReport *like, guint max_kernels, gboolean only_problems);

WfReport *wf_report_ref (WfReport *self);
void wf_report_unref (WfReport *self);

static inline const WfRow *
wf_report_get_row (const WfReport *self, guint index)
{
  return &g_array_index (self->rows, WfRow, index);
}

static inline const WfKernel *
wf_report_get_kernel (const WfReport *self, guint index)
{
  return &g_array_index (self->kernels, WfKernel, index);
}

/* The kernels (const WfKernel *), those in most trouble first. */
GPtrArray *wf_report_dup_ranking (const WfReport *self);

/* The architectures (const WfArch *) that the rows are evaluated on, oldest first. */
GPtrArray *wf_report_dup_archs (const WfReport *self);

/* The file of its first launch; NULL for typed figures. */
const char *wf_report_get_first_input (const WfReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReport, wf_report_unref)
