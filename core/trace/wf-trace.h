#pragma once

#include "hardware/wf-catalog.h"
#include "job/wf-device.h"
#include "kernel/wf-launch-list.h"
#include "project/patch/wf-source-tuning.h"

/* What to trace. */
typedef struct
{
  const char *const *command;
  const char *directory; /* The program's working folder, or NULL. It may begin with "~/". */
  const char *cupti;     /* A libcupti or its folder, or NULL to search for one. */
  gint64 duration_ms;    /* It is stopped this long after its first launch, unless this is 0. */
} WfTraceRequest;

typedef enum
{
  WF_TRACE_CUT, /* The program is still running, or the connection to its server was lost. */
  WF_TRACE_ENDED,
  WF_TRACE_TIME_UP,
  WF_TRACE_INTERRUPTED,
} WfTraceEnd;

/* What one run of a program showed. */
typedef struct
{
  const WfTraceRequest *request;
  const char *host; /* NULL: this machine. */
  char *program;    /* The name of what ran. Its arguments may hold secrets, and are not kept. */

  WfLaunchList *launches; /* One for each configuration of each kernel. */
  GArray *devices;        /* Of WfDevice: one for each kind of GPU. */
  /* The CSV text of each architecture that had to be derived from a device. Ends with NULL. */
  GPtrArray *derived_archs;

  WfTraceEnd end;
  int exit_status, signal;  /* As in a WfProcessOutcome. */
  gboolean failed_in_rerun; /* They are those of a tuning's second run. */
  double seconds;

  /* The numbers of processes that initialised CUDA, that launched a kernel, and that also sent all
   * their records. */
  gint64 n_attached, n_launching, n_ended;
  gint64 n_outliving; /* Processes that still ran after the program had ended. */
  gint64 n_dropped;   /* Launches that are known to be missing. */
  gint64 n_waiting;   /* Launches that had no record yet when their process last reported. */
  gint64 n_lumped;    /* Launches that were counted without their grids. */
  GError *fault;      /* Why some process, or the whole run, could not be traced. */

  WfRank rank; /* WF_NO_RANK unless the program was one of a job's several processes. */

  WfSourceTuning *source_tuning; /* Set if the program was tuned by building it. */
} WfTrace;

/* The trace borrows @request and @host. */
WfTrace *wf_trace_new (const WfTraceRequest *request, const char *host);
void wf_trace_free (WfTrace *self);

/* Whether the trace covers only a part of the program's run. */
gboolean wf_trace_is_partial (const WfTrace *self);

/* Whether the program ended badly, and not because it was stopped. */
gboolean wf_trace_has_failed (const WfTrace *self);

/* "exited with status 1", or "was killed by signal 11 (Segmentation fault)". */
char *wf_trace_dup_ending (const WfTrace *self);

/* Whether the program ran well, and launched nothing. */
gboolean wf_trace_is_idle (const WfTrace *self);

/* Call this once the run is over. It marks the launches of a partial trace, and adds warnings about
 * whatever is missing. If there are no launches, it fails and says why. */
gboolean wf_trace_conclude (WfTrace *self, GError **error);

/* The keys that a saved trace has beside those of a report. */
void wf_trace_add_to (const WfTrace *self, WfRecords *records);

/* Write and read all of a trace but its launches, for a client or a kept capture. @catalog gains
 * the architectures that the trace has derived. */
void wf_trace_add_state (const WfTrace *self, WfRecords *records);
gboolean wf_trace_read_state (WfTrace *self, WfMembers state, WfCatalog *catalog, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTrace, wf_trace_free)
