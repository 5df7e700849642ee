#pragma once

#include "gate/wf-check.h"

/* One row of a policy: the limits or waivers for some kernels, and the reason for them. */
typedef struct
{
  char *name, *reason; /* The name is a pattern, as in wf-patterns.h. */
  int cc;              /* The one architecture that it is for, or 0. */
  WfLimits limits;
  guint waived; /* A bit 1 << check for each. */
  int line;
} WfPolicyRow;

typedef struct WfPolicy WfPolicy;

/* Reads the CSV file that docs/cmake-and-ci.md describes. Anything that it does not understand is
 * an error, since a limit that is passed over would let a build through. */
WfPolicy *wf_policy_load (const char *path, const WfCatalog *catalog, GError **error);
void wf_policy_free (WfPolicy *self);

/* The policy row that sets the limit of @check for a kernel, and the one that waives the check;
 * NULL if there is none. An exact name wins over a glob, and then the earlier row wins. @self may
 * be NULL. */
const WfPolicyRow *wf_policy_find_limit (WfPolicy *self, WfCheck check, const WfRow *row);
const WfPolicyRow *wf_policy_find_waiver (WfPolicy *self, WfCheck check, const WfRow *row);

/* The rows (const WfPolicyRow *) whose names have fitted no kernel that was searched for. */
GPtrArray *wf_policy_dup_unmatched (const WfPolicy *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfPolicy, wf_policy_free)
