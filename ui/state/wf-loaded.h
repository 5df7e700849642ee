#pragma once

#include "input/wf-input.h"
#include "state/wf-workspace.h"

/* What a source turned out to hold: exactly one of these. */
typedef struct
{
  WfKernelList *kernels;
  WfWorkspace *workspace;
  WfResults *results;
} WfLoaded;

/* May be slow, and may run on any thread. */
gboolean wf_loaded_read (WfLoaded *out, const WfSource *source, const WfReadOptions *options,
                         GError **error);
void wf_loaded_clear (WfLoaded *self);
