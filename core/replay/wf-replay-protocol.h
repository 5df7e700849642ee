#pragma once

#include "replay/wf-footprint.h"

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
  WF_REPLAY_TIME,  /* Time it once. It must have passed a check first. */
  WF_REPLAY_AUDIT, /* Compare its footprint with the original's. */
  /* Run the instrumented original once, save its footprint beside that code, and count its
   * operations. This needs only WF_REPLAY_OPEN before it. */
  WF_REPLAY_SURVEY,
  WF_REPLAY_WATCH, /* See whether the GPU is shared. */
} WfReplayCommand;

/* What L2 holds as a timed launch starts. */
typedef enum
{
  WF_L2_RESTORED,      /* What is left after the last launch's writes were undone. */
  WF_L2_OTHERS_READS,  /* Other data, which can just be dropped. */
  WF_L2_OTHERS_WRITES, /* Other data, which has yet to be written back. */
  /* What the last launch left, with nothing restored. The launch must not overwrite its own
   * input. */
  WF_L2_REPEATED,
} WfL2State;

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
  gboolean warms_up; /* An untimed warm-up launch comes first. */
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

  guint64 operations;
  gboolean is_stray; /* As in a WfComparison. */
} WfReplayReply;
