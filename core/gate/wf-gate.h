#pragma once

#include "advice/wf-diff.h"
#include "gate/wf-policy.h"

/* Decides whether a build may pass. */
typedef struct
{
  WfLimits limits; /* These apply to every kernel, in addition to the policy's limits. */
  /* May be NULL. It caches the kernel names it has matched, so use it for only one set of
   * reports. */
  WfPolicy *policy;
  gboolean requires_all;

  gboolean limits_slowdown;
  double max_slowdown_percent;
} WfGate;

/* A check that failed. It borrows from a report or a diff, and from the policy. */
typedef struct
{
  WfCheck check;
  const WfRow *row; /* NULL if it is not about one kernel. */
  WfLocation location;
  char *text;
  const char *waiver; /* The policy's reason to let it pass, or NULL. */
} WfViolation;

/* An empty array of WfViolation, for the wf_gate_check_*() functions to fill. */
GArray *wf_violations_new (void);

/* Adds a violation for each of the @warnings (WfWarning) that says an input was not read
 * completely. */
void wf_gate_check_warnings (const GArray *warnings, GArray *violations);

/* Adds a violation for each kernel and each check that any of the kernel's launches fails. A
 * kernel that might fail one, at a launch that no input gives, fails WF_CHECK_COMPLETE. */
void wf_gate_check_report (const WfGate *self, const WfReport *report, GArray *violations);

/* Adds the violations of a diff, and sets the `waiver` of the @changes (WfChange) that the policy
 * allows. */
void wf_gate_check_changes (const WfGate *self, GArray *changes, GArray *violations);

/* Whether it is a regression or a trade without a waiver. The diff's table already shows those. */
static inline gboolean
wf_violation_is_regression (const WfViolation *self)
{
  return (self->check == WF_CHECK_REGRESSION || self->check == WF_CHECK_TRADE)
         && self->waiver == NULL;
}

/* Whether all of them are waived. */
gboolean wf_violations_pass (const GArray *violations);

/* "gemm<128> on sm_90: It spills…", or "build.log:12: …", with the reason of its waiver. */
char *wf_violation_dup_text (const WfViolation *self);
