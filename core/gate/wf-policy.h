#pragma once

#include "gate/wf-check.h"

/* What a team demands of some kernels, or forgives them, and why. */
typedef struct
{
  char *name, *reason; /* The name is a pattern, as in wf-patterns.h. */
  int cc;              /* The one architecture that it is for, or 0. */
  WfLimits limits;
  guint waived; /* A bit 1 << check for each. */
  int line;
} WfPolicyRow;

typedef struct WfPolicy WfPolicy;

WfPolicy *wf_policy_new (void);
void wf_policy_free (WfPolicy *self);

/* Takes the strings of @row. Not after the first search. */
void wf_policy_add (WfPolicy *self, const WfPolicyRow *row);

/* The row that sets the limit of @check for a kernel, and the one that waives it; or NULL. One that
 * names the kernel comes before a glob, and then the earlier. @self may be NULL. */
const WfPolicyRow *wf_policy_find_limit (WfPolicy *self, WfCheck check, const WfRow *row);
const WfPolicyRow *wf_policy_find_waiver (WfPolicy *self, WfCheck check, const WfRow *row);

/* The rows (const WfPolicyRow *) whose names have fitted no kernel that was searched for. */
GPtrArray *wf_policy_dup_unmatched (const WfPolicy *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfPolicy, wf_policy_free)
