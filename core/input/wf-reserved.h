#pragma once

#include "kernel/wf-launch-list.h"

/* Some tools add the shared memory that the system reserves per block to a kernel's own. ptxas
 * and unlinked -rdc objects never do. */
typedef enum
{
  WF_COUNTED_BY_LINKER, /* nvlink and nvJitLink. */
  WF_COUNTED_IN_CUBIN,  /* Final code, and cuobjdump's listing of it. */
} WfCounter;

/* Subtracts the reserved bytes from @launch's static_smem, if @counter includes them on its
 * architecture. Returns FALSE, with a warning in @list, if the answer depends on the architecture
 * and neither @launch nor @target, which may be NULL, gives one. */
gboolean wf_reserved_settle (WfLaunchList *list, const WfArch *target, WfLaunch *launch,
                             WfCounter counter);
