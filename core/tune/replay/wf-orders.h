#pragma once

#include "tune/replay/wf-footprint.h"

#include <limits.h>

/* What passes between a tuner and the process that replays for it. Both are the same program, so
 * these go over a socket as they are: an order, and then its answer. */

typedef enum
{
  /* These three prepare a process, in this order. The last is optional. */
  WF_ORDER_OPEN,   /* Put the capture on a GPU. */
  WF_ORDER_PROVE,  /* Check the original several times, and learn where it varies. */
  WF_ORDER_RECORD, /* Take the original's footprint, and poison its output. */

  WF_ORDER_CHECK, /* Run it once, and compare all memory. */
  WF_ORDER_TIME,  /* Only after it has passed a check. */
  WF_ORDER_AUDIT, /* Compare its footprint with the original's. */
  WF_ORDER_WATCH, /* See whether the GPU is shared. */
} WfOrderKind;

/* What L2 holds as a timed launch starts. */
typedef enum
{
  WF_WARMTH_RESTORED,      /* What is left after the last launch's writes were undone. */
  WF_WARMTH_OTHERS_READS,  /* Other data, which can just be dropped. */
  WF_WARMTH_OTHERS_WRITES, /* Other data, which has yet to be written back. */
  WF_WARMTH_REPEATED,      /* What the last launch left. Only for one that is repeatable. */
  WF_N_WARMTHS,
} WfWarmth;

typedef struct
{
  WfOrderKind kind;
  char path[PATH_MAX]; /* Of the code. For opening, of the capture's folder. */
  WfTrialLaunch launch;
  int cc;

  WfFloats floats;
  double tolerance;     /* The user's, for all memory. */
  double own_tolerance; /* For the regions in which the original varies. */

  WfWarmth warmth;
  gboolean rehearses; /* An untimed launch comes first. */
} WfOrder;

typedef struct
{
  WfVariantResult result; /* Where nothing is compared, success is "identical". */
  char detail[512];
  gboolean is_last;   /* The process has ended. */
  gboolean may_retry; /* Another one may have better luck with its addresses. */

  char gpu[256];
  int sm_count;
  gboolean has_moved_memory;
  guint64 changed_bytes; /* Counted up to the number of threads. */

  WfMachineFit fit;
  gint64 ns;
  double difference, near_miss; /* As in a WfComparison. */
  WfFootprintFacts footprint;
  gboolean is_unsteady; /* An audit failed, but so does the original's own. */
  gboolean is_shared;
} WfAnswer;
