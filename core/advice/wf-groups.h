#pragma once

#include "advice/wf-kernel.h"

/* Groups @kernels (WfKernel) by name, in input order. Each group is an array of const WfKernel *
 * with at most one kernel per architecture, so a name that has several kernels on one architecture
 * gets several groups. */
GPtrArray *wf_groups_new (const GArray *kernels);

/* One block that the evidence supports for every kernel of the @group; all zeros if there is none.
 */
WfShape wf_group_find_safe_block (const GPtrArray *group);

/* One size for them all on the condition that any size works, or 0 if none is named. */
int wf_group_find_threads_if_any_size (const GPtrArray *group);

/* Whether one of its kernels can launch, but has no size that is known to work. */
gboolean wf_group_lacks_evidence (const GPtrArray *group);
