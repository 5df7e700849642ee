#pragma once

#include "advice/wf-row.h"
#include "model/wf-use-list.h"

/* One kernel's uses on different architectures are its builds. */

/* The builds (const WfUse *) in @uses that share @use's name, @use itself first. */
GPtrArray *wf_builds_new (const WfUseList *uses, const WfUse *use);

/* The one of @builds that would run on @device, or else the nearest. */
const WfUse *wf_builds_pick (const GPtrArray *builds, const WfCatalog *catalog,
                             const WfArch *device);

/* Whether each judged row allows @threads and launches with them, and needs no new opt-in. */
gboolean wf_rows_accept_threads (const WfRow *const *rows, guint n_rows, int threads);

/* Of the sizes recommended for @rows, the commonest that launches for all of them;
 * 0 if there is none. */
int wf_rows_find_safe_threads (const WfRow *const *rows, guint n_rows);
