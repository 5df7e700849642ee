#pragma once

#include "advice/wf-row.h"

#include <math.h>

/* The checks that a gate can apply to a build. */
typedef enum
{
  /* These have a limit. */
  WF_CHECK_OCCUPANCY,
  WF_CHECK_REGISTERS,
  WF_CHECK_SHARED,
  WF_CHECK_STACK,
  WF_CHECK_SPILLS,

  WF_CHECK_LAUNCH,

  /* These compare the build with the one before. */
  WF_CHECK_REGRESSION,
  WF_CHECK_TRADE,
  WF_CHECK_REMOVED,
  WF_CHECK_SLOWDOWN,

  WF_CHECK_COMPLETE, /* Everything was read and compared. Only this one cannot be waived. */
  WF_N_CHECKS,
} WfCheck;

#define WF_N_LIMITS (WF_CHECK_SPILLS + 1)

/* NAN where there is no limit. For spills, 1 forbids them and 0 allows them. */
typedef struct
{
  double values[WF_N_LIMITS];
} WfLimits;

#define WF_NO_LIMITS                                                                               \
  {                                                                                                \
    {                                                                                              \
      [0 ... WF_N_LIMITS - 1] = NAN                                                                \
    }                                                                                              \
  }

/* The check's name in a policy's `waive` column, as in "spills", and a sentence that says what it
 * demands. */
const char *wf_check_get_key (WfCheck check);
const char *wf_check_get_description (WfCheck check);

/* For a check that has a limit, the name of its column in a policy, as in "max_registers". */
const char *wf_check_get_limit_key (WfCheck check);

/* Reads a limit as people type it: "50%", "48K", "yes". The error says what was expected. */
gboolean wf_check_parse_limit (WfCheck check, const char *text, double *out_limit, GError **error);

/* Says why @row fails @check, which is WF_CHECK_LAUNCH or a check with a @limit, at every launch
 * that the inputs leave possible; or returns NULL. A compiled figure that the input does not state
 * fails its check. */
char *wf_check_dup_failure (WfCheck check, double limit, const WfRow *row);

/* For a @row without such a failure: says what must be known of its launch before it can pass, or
 * returns NULL if it passes. */
char *wf_check_dup_caveat (WfCheck check, double limit, const WfRow *row);
