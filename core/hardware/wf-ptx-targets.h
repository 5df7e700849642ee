#pragma once

#include "hardware/wf-catalog.h"

/* The targets of the PTX that a binary embeds for a kernel. They decide whether the driver can
 * JIT-compile the kernel for a device that none of its cubins runs on. A set of targets is a string
 * such as "compute_80 compute_90a", or WF_NO_PTX if it is empty; NULL means unknown. The returned
 * strings are interned, and never freed. */

#define WF_NO_PTX "none"

/* Returns @targets, which must not be NULL, with @code added. */
const char *wf_ptx_targets_add (const char *targets, WfCode code);

/* The union of two sets, either of which may be NULL. */
const char *wf_ptx_targets_merge (const char *a, const char *b);

/* NULL if @text is not such a set. */
const char *wf_ptx_targets_parse (const char *text);

/* Whether the driver can compile PTX of one of the @targets for @device. */
gboolean wf_ptx_targets_suit (const char *targets, const WfCatalog *catalog, const WfArch *device);
