#pragma once

#include "driver/wf-driver.h"
#include "replay/wf-replay-backend.h"

/* The helper kernels of a replay, which hash memory and keep the GPU busy, and a timer made of CUDA
 * events. All the functions do nothing once @error is set. */
typedef struct
{
  CUfunction digest, hold;
  CUdeviceptr table, digests;
  CUevent start, end;
  guint64 hold_ns;
  double overhead_ns; /* What the events add to a kernel's time. */
} WfTools;

gboolean wf_tools_init (WfTools *self, GError **error);

void wf_tools_digest (const WfTools *self, const WfDeviceRange *ranges, guint n_ranges,
                      guint64 *out, GError **error);

/* These time the work that is enqueued between the two calls. The result is in nanoseconds. */
void wf_tools_start_watch (const WfTools *self, GError **error);
double wf_tools_stop_watch (WfTools *self, GError **error);

/* Whether another process is using the GPU, which shows as a pause in a kernel that only reads the
 * clock. */
gboolean wf_tools_sense_sharing (const WfTools *self, GError **error);
