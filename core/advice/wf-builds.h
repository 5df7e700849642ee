#pragma once

#include "advice/wf-row.h"
#include "kernel/wf-launch-list.h"

/* A kernel may be compiled for several architectures. Its launches on each are called its builds.
 */

/* The builds (const WfLaunch *) in @launches that share @launch's name, @launch itself first. */
GPtrArray *wf_builds_new (const WfLaunchList *launches, const WfLaunch *launch);

/* The one of @builds that would run on @device, or else the nearest. */
const WfLaunch *wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog,
                                const WfArch *device);

/* Whether @block suits every evaluated row: the evidence allows it, it launches, and it needs no
 * shared memory opt-in that the row's recommended size does without. */
gboolean wf_rows_accept_block (const WfRow *const *rows, guint n_rows, WfShape block);

/* The most often recommended block among @rows that suits them all; all zeros if none does. */
WfShape wf_rows_find_safe_block (const WfRow *const *rows, guint n_rows);

/* One size for all of @rows, on the condition that the kernel works at any; 0 unless each evaluated
 * row recommends one on that condition. */
int wf_rows_find_threads_if_any_size (const WfRow *const *rows, guint n_rows);
