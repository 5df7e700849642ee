#pragma once

#include "kernel/tuning/wf-metrics.h"
#include "replay/wf-arena.h"

/* Times kernels that do one thing as fast as the GPU can, to compare a launch with. Each function
 * gives WF_UNKNOWN or NAN if its kernel does not run. */

#define WF_REFERENCE_EMPTY "warpfit_empty"
#define WF_REFERENCE_COPY "warpfit_copy"
#define WF_REFERENCE_UNIT "warpfit_unit" /* The number of a WfSmUnit follows. */

/* What each of those kernels takes. The copy moves 16 bytes for each of `count`, and a unit's
 * kernel runs WF_REFERENCE_UNROLLING instructions for each. */
typedef struct
{
  guint64 to, from, count;
} WfReferenceParameters;

#define WF_REFERENCE_UNROLLING 128

gint64 wf_references_time_empty (WfArena *arena, const WfTrialLaunch *launch);

/* The time of a copy that reads and writes @moved_bytes in all, within @touched_bytes of memory,
 * when it starts from that state of the cache. */
gint64 wf_references_time_copy (WfArena *arena, guint64 moved_bytes, guint64 touched_bytes,
                                WfL2State l2_state);

/* How many warps' instructions the whole GPU gets through that @unit in a nanosecond. */
double wf_references_find_rate (WfArena *arena, WfSmUnit unit);
