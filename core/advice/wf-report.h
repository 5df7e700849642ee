#pragma once

#include "advice/wf-row.h"
#include "model/wf-kernel-list.h"

typedef struct
{
  WfTarget target;
  const char *const *patterns; /* Keep only the kernels that one of them matches; NULL keeps all. */
  gboolean opt_in;
} WfReportOptions;

/* The kernels of a list, judged. It holds a reference to the list and borrows the catalog. */
typedef struct
{
  WfKernelList *kernels;
  const WfCatalog *catalog;
  GArray *rows;     /* Of WfRow, in input order. */
  GArray *warnings; /* Of WfWarning: the list's, then those of judging. */
  GStringChunk *strings;
} WfReport;

/* With a target, each kernel has rows only for the code that the driver would pick there. */
WfReport *wf_report_new (WfKernelList *kernels, const WfCatalog *catalog,
                         const WfReportOptions *options);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfReport, wf_report_free)
