#pragma once

#include "advice/wf-diff.h"
#include "gate/wf-policy.h"

/* Decides whether a build may pass. */
typedef struct
{
  WfLimits limits;  /* For every kernel, whatever limits the policy adds. */
  WfPolicy *policy; /* May be NULL. It is for one set of reports, whose names it remembers. */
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

/* An empty array of WfViolation, to which the next three add. */
GArray *wf_violations_new (void);

/* One for each of the @warnings (WfWarning) that is a gap. */
void wf_gate_check_warnings (const GArray *warnings, GArray *violations);

/* For each kernel, one for each check that any of its launches fails. */
void wf_gate_check_report (const WfGate *self, const WfReport *report, GArray *violations);

/* Also gives the @changes (WfChange) their waivers. */
void wf_gate_check_changes (const WfGate *self, GArray *changes, GArray *violations);

/* Whether it only repeats a line of a diff: a regression or a trade, with no waiver to tell of. */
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
