#pragma once

#include "advice/wf-row.h"
#include "model/wf-use-list.h"

/* A kernel may be compiled for several architectures. Its uses on each are called its builds. */

/* The builds (const WfUse *) in @uses that share @use's name, @use itself first. */
GPtrArray *wf_builds_new (const WfUseList *uses, const WfUse *use);

/* The one of @builds that would run on @device, or else the nearest. */
const WfUse *wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog,
                             const WfArch *device);

/* Whether @block suits every judged row: the evidence allows it, it launches, and it needs no
 * shared memory opt-in that the row's recommended size does without. */
gboolean wf_rows_accept_block (const WfRow *const *rows, guint n_rows, WfShape block);

/* The most often recommended block among @rows that suits them all; all zeros if none does. */
WfShape wf_rows_find_safe_block (const WfRow *const *rows, guint n_rows);

/* One size for all of @rows, on the condition that the kernel works at any; 0 unless each judged
 * row recommends one on that condition. */
int wf_rows_find_threads_if_any_size (const WfRow *const *rows, guint n_rows);
