#pragma once

#include "input/project/wf-unit-reading.h"

/* Matches the kernels of a project's files with the launch sites of them all. */
typedef struct WfSiteIndex WfSiteIndex;

/* It borrows the @readings (WfUnitReading), which must have run. */
WfSiteIndex *wf_site_index_new (const GPtrArray *readings);
void wf_site_index_free (WfSiteIndex *self);

/* The kernels of @reading, each once for every way in which the source launches it, or once if it
 * shows none. With @only_edited, it leaves out those that no edited file has or launches. It is
 * empty if the reading failed. */
WfLaunchList *wf_site_index_dup_launches (const WfSiteIndex *self, const WfUnitReading *reading,
                                          gboolean only_edited);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSiteIndex, wf_site_index_free)
