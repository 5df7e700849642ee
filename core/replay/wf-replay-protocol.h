#pragma once

#include "replay/wf-footprint.h"
#include "toolchain/wf-ptx-meter.h"

#include <limits.h>

/* The messages between a tuner and its replayer process: a request, and then its reply. Both run
 * the same executable, so the structs go over a socket as raw bytes. */

typedef enum
{
  /* These three prepare a process, in this order. The last is optional. */
  WF_REPLAY_OPEN,   /* Put the capture on a GPU. */
  WF_REPLAY_PROVE,  /* Check the original several times, and learn where it varies. */
  WF_REPLAY_RECORD, /* Take the original's footprint, and poison its output. */

  WF_REPLAY_CHECK, /* Run it once, and compare all memory. */
  WF_REPLAY_TIME,  /* Time it once. */
  WF_REPLAY_AUDIT, /* Compare its footprint with the original's. */
  /* Run the instrumented original once, save its footprint beside that code, and count its
   * operations. This needs only WF_REPLAY_OPEN before it. */
  WF_REPLAY_SURVEY,
  /* Time an empty kernel on the same grid, and a copy of as many bytes as the footprint has. */
  WF_REPLAY_COMPARE,
  WF_REPLAY_METER, /* Run the original once as a WfMeter, and find the rate of each unit. */
  WF_REPLAY_WATCH, /* See whether the GPU is shared. */
} WfReplayCommand;

typedef struct
{
  WfReplayCommand kind;
  char path[PATH_MAX]; /* The cubin or PTX to run; for WF_REPLAY_OPEN, the capture's folder. */
  WfTrialLaunch launch;
  int cc;

  WfFloats floats;
  double tolerance;     /* The user's tolerance, which applies to all memory. */
  double own_tolerance; /* For the regions in which the original varies. */

  WfL2State l2_state;
  gboolean has_failed; /* It did not pass its check, so it may write where the original does not. */
  gboolean warms_up;   /* An untimed warm-up launch comes first. */
} WfReplayRequest;

typedef struct
{
  WfVariantResult result; /* Where nothing is compared, success is "identical". */
  char detail[512];
  gboolean is_last;   /* The replayer ends after this reply, or has ended. */
  gboolean may_retry; /* The capture's addresses were taken, so a new process may succeed. */

  char gpu[256];
  int sm_count;
  gboolean has_moved_memory;
  /* The bytes that the launch changed. Counting stops once there is one for each thread. */
  guint64 changed_bytes;

  WfDeviceFit fit;
  gint64 ns;
  double difference, near_miss; /* As in a WfComparison. */
  WfFootprintFacts footprint;
  gboolean fails_poisoned; /* The original failed with its output poisoned, so it is not. */
  /* The audit failed, but the original's own footprint also changes between runs. */
  gboolean is_unsteady;
  gboolean is_shared;

  guint64 shared_end; /* After an audit, as in WfFootprintFacts. */

  gint64 empty_ns, copy_ns;
  gboolean fits_l2;

  /* Of the warps in a meter's sample. */
  WfSectorCounts sectors;
  guint64 atomics;
  guint worst_line;              /* The one that fetches most sectors in vain. */
  double unit_ns[WF_N_SM_UNITS]; /* The least time for their instructions, on the whole GPU. */

  guint64 operations;
  gboolean is_stray; /* As in a WfComparison. */
} WfReplayReply;
