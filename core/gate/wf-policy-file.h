#pragma once

#include "gate/wf-policy.h"
#include "hardware/wf-catalog.h"

/* Reads the CSV file that docs/cmake-and-ci.md describes. Anything that it does not understand is
 * an error, since a limit that is passed over would let a build through. */
WfPolicy *wf_policy_load (const char *path, const WfCatalog *catalog, GError **error);
