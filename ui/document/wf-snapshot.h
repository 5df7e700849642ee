#pragma once

#include "output/wf-views.h"

/* A report that owns copies of its kernels, so that another thread can use it while the what-ifs
 * go on changing. */
typedef struct
{
  WfReport *report;
  GPtrArray *kernels;
} WfSnapshot;

/* Without rows yet. The kernels' strings must be those of @like's list. */
WfSnapshot *wf_snapshot_new (const WfReport *like);
void wf_snapshot_free (WfSnapshot *self);

void wf_snapshot_add (WfSnapshot *self, const WfRow *row);

GBytes *wf_snapshot_export (const WfSnapshot *self, WfFormat format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSnapshot, wf_snapshot_free)
