#pragma once

#include "advice/wf-row.h"

#include <math.h>

/* What a build can be held to. */
typedef enum
{
  /* These have a limit. */
  WF_CHECK_OCCUPANCY,
  WF_CHECK_REGISTERS,
  WF_CHECK_SHARED,
  WF_CHECK_STACK,
  WF_CHECK_SPILLS,

  WF_CHECK_LAUNCH,

  /* These compare it with the build before. */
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

/* The word that waives it, as in "spills", and a sentence that says what it demands. */
const char *wf_check_get_key (WfCheck check);
const char *wf_check_get_description (WfCheck check);

/* Of a check with a limit: its column in a policy, as in "max_registers". */
const char *wf_check_get_limit_key (WfCheck check);

/* Reads a limit as people type it: "50%", "48K", "yes". The error says what was expected. */
gboolean wf_check_parse_limit (WfCheck check, const char *text, double *out_limit, GError **error);

/* Why @row fails WF_CHECK_LAUNCH, or a check with that @limit; NULL if it passes. What is not known
 * does not pass. */
char *wf_check_dup_failure (WfCheck check, double limit, const WfRow *row);
