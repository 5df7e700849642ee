#pragma once

#include "model/wf-use-list.h"

/* Some tools add the shared memory that the system reserves per block to a kernel's own. */
typedef enum
{
  WF_COUNTED_BY_LINKER, /* nvlink and nvJitLink. */
  WF_COUNTED_IN_CUBIN,  /* Final code, and cuobjdump's listing of it. */
} WfCounter;

/* Takes the reserved bytes out of @use's static_smem. Returns FALSE, with a warning in @list, if
 * that depends on an architecture which neither the kernel nor @target, which may be NULL, gives.
 */
gboolean wf_reserved_settle (WfUseList *list, const WfArch *target, WfUse *use, WfCounter counter);
