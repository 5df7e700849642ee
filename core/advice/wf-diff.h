#pragma once

#include "advice/wf-report.h"
#include "advice/wf-size-sweep.h"
#include "advice/wf-time-change.h"

typedef enum
{
  WF_CHANGE_REGRESSED, /* It lost a block per SM, spills more, or no longer launches. */
  WF_CHANGE_IMPROVED,
  WF_CHANGE_CHANGED,
  WF_CHANGE_ADDED,
  WF_CHANGE_REMOVED,
  WF_CHANGE_NONE,
} WfChangeKind;

/* Both sides are evaluated at their launch. If that is not known they are compared at every block
 * size, and evaluated at one that shows the change. A side that does not exist has a NULL launch.
 */
typedef struct
{
  WfChangeKind kind;
  WfRow before, after;
  gboolean is_launch_only; /* A launch was added or removed, and its kernel is on both sides. */
  gboolean is_trade;       /* It lost occupancy, but spills less in return. */
  gboolean has_new_parameters;
  gboolean has_new_arguments; /* The two sides are different instances of one template. */
  gboolean is_swept;          /* No launch is known, and `sizes` has the comparison. */
  WfSizeSweep sizes;
  const char *waiver; /* The policy's reason for allowing it, set by the gate; or NULL. */

  /* `time` covers the whole kernel, so all of a kernel's changes have the same one. `leads` marks
   * the change of the launch that takes most time, so that the time is reported only once. */
  WfTimeChange time;
  gboolean leads;
} WfChange;

static inline const WfRow *
wf_change_get_newest (const WfChange *self)
{
  return self->after.launch != NULL ? &self->after : &self->before;
}

/* Whether the kernel regressed, or is new and spills or cannot run. */
gboolean wf_change_is_regression (const WfChange *self);

/* A WfChange for each row of @after, in its order, and then for each removed row. */
GArray *wf_diff_new (const WfReport *before, const WfReport *after);

/* Whether any kernel is on both sides. */
gboolean wf_diff_has_pairs (const GArray *changes);

/* Whether any kernel has a time on both sides. */
gboolean wf_diff_has_times (const GArray *changes);

/* "regressed", "added" and so on. */
const char *wf_change_get_key (WfChangeKind kind);

/* Describes the change, as in "registers 64 → 72, blocks per SM 4 → 3". It is empty if the change's
 * kind says everything. */
char *wf_change_dup_text (const WfChange *change);
