#pragma once

#include "advice/wf-row.h"
#include "model/wf-kernel-list.h"

typedef struct
{
  WfTarget target;
  const char *const *patterns; /* Keep only the kernels that one of them matches; NULL keeps all. */
  gboolean opt_in;
  const WfRemedies *remedies; /* The front end's words, which end the warnings; or NULL. */
} WfReportOptions;

/* The kernels of a list, judged. It holds a reference to the list and borrows the catalog. */
typedef struct
{
  WfKernelList *kernels;
  const WfCatalog *catalog;
  const WfRemedies *remedies;
  GArray *rows;     /* Of WfRow, in input order. */
  GArray *warnings; /* Of WfWarning: the list's, then those of judging. */
  GStringChunk *strings;
} WfReport;

/* With a target, each kernel has rows only for the code that the driver would pick there. */
WfReport *wf_report_new (WfKernelList *kernels, const WfCatalog *catalog,
                         const WfReportOptions *options);

/* Every kernel on each of @archs (const WfArch *) in turn; the options' target is not used. */
WfReport *wf_report_new_matrix (WfKernelList *kernels, const WfCatalog *catalog,
                                const WfReportOptions *options, const GPtrArray *archs);

/* A report with @like's kernels and warnings and no rows yet, for a selection or what-ifs. */
WfReport *wf_report_new_like (const WfReport *like);
void wf_report_free (WfReport *self);

static inline const WfRow *
wf_report_get_row (const WfReport *self, guint index)
{
  return &g_array_index (self->rows, WfRow, index);
}

/* The rows (const WfRow *), those in most trouble first. */
GPtrArray *wf_report_dup_ranking (const WfReport *self);

/* The architectures (const WfArch *) that the rows are judged on, oldest first. */
GPtrArray *wf_report_dup_archs (const WfReport *self);

/* The rows kernel by kernel, in input order: each item is an array of const WfRow *, with at most
 * one row per architecture. A name with several records for one architecture has several items. */
GPtrArray *wf_report_dup_groups (const WfReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReport, wf_report_free)
