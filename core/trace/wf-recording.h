#pragma once

#include "base/wf-progress.h"
#include "base/wf-rewind.h"
#include "hardware/wf-catalog.h"
#include "trace/wf-launch-stats.h"
#include "trace/wf-loaded-code.h"
#include "trace/wf-trace.h"

/* Takes part in a run, for a tuner. The configurations in @stats have samples of their launches. */
typedef struct WfRecordingObserver WfRecordingObserver;

struct WfRecordingObserver
{
  /* Called about once a millisecond. If the program is waiting for the observer, the spool is
   * drained at once. */
  gboolean (*is_awaited) (WfRecordingObserver *self);

  /* Called whenever the spool has been drained. */
  void (*watch) (WfRecordingObserver *self, const WfLaunchStats *stats, WfLoadedCode *code);

  /* Optional. It is called once the trace is complete, while the loaded code is still in the spool.
   * The trace's launches then match the configurations one to one. */
  void (*finish) (WfRecordingObserver *self, const WfLaunchStats *stats, const WfLoadedCode *code);

  gint64 added_us; /* For how long it has held the program up, which a duration does not count. */
};

/* Runs the user's program on this machine, and records it. To pass your own data to the callbacks,
 * embed this as the first member of a larger struct. */
typedef struct WfRecording WfRecording;

struct WfRecording
{
  WfTrace *trace;      /* What to run, and where the results go. */
  WfCatalog *catalog;  /* A GPU's architecture is added to it if it is missing. */
  const char *library; /* The path of libwarpfit-inject.so. */
  WfProgress *progress;

  /* Both are optional. `attend` is called at least ten times a second, and stops the program by
   * returning FALSE. `take_output` gets what the program prints to stdout, which otherwise goes to
   * ours. */
  gboolean (*attend) (WfRecording *self, GPid pid);
  void (*take_output) (WfRecording *self, const char *bytes, gsize length);

  /* For a tuner. */
  WfRecordingObserver *observer;
  const char *const *environment; /* More NAME=VALUE items, or NULL. */
  WfRewind *input;                /* The program's stdin; NULL for our own. */
  gboolean drops_errors;          /* Its stderr is not shown. */

  struct WfRecorder *recorder; /* Private. */
};

/* The absolute path of the folder that the program runs in. NULL if @request names none. */
char *wf_trace_request_dup_directory (const WfTraceRequest *request);

/* Fails, before anything runs, if there is no such program or folder. */
gboolean wf_trace_request_check (const WfTraceRequest *request, GError **error);

/* Fails only if the program could not be started. */
gboolean wf_recording_run (WfRecording *self, GError **error);

/* Gives any @output to `take_output`, and empties it. */
void wf_recording_pass_output (WfRecording *self, GString *output);

/* Brings the trace up to date with what has been recorded so far. Call it from `attend`. */
void wf_recording_update (WfRecording *self);
