#include "trace/wf-recording.h"

#include "base/wf-descendants.h"
#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-limits.h"
#include "base/wf-process.h"
#include "trace/wf-spool.h"
#include "trace/wf-traced-gpu.h"
#include "trace/wf-traced-launch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define DRAIN_US 50000
#define OBSERVER_TICK_MS 1

/* How long processes that outlive the program get to end, before the trace is called partial. */
#define LINGER_US 2000000

/* The seconds between SIGTERM and SIGKILL, in which the program can save its state. */
#define GRACE_S 10

typedef struct WfRecorder
{
  WfProcess process;
  WfRecording *recording;
  WfSpool *spool;
  WfLaunchStats *stats;
  WfLoadedCode *code;
  gint64 started_us, drained_us, first_launch_us;
} Recorder;

char *
wf_trace_request_dup_directory (const WfTraceRequest *request)
{
  g_autofree char *given = wf_path_dup_expanded (request->directory);

  return given != NULL ? g_canonicalize_filename (given, NULL) : NULL;
}

gboolean
wf_trace_request_check (const WfTraceRequest *request, GError **error)
{
  const char *program = request->command[0];
  g_autofree char *directory = wf_path_dup_expanded (request->directory);
  g_autofree char *here = g_canonicalize_filename (directory != NULL ? directory : ".", NULL);
  g_autofree char *path
      = g_path_is_absolute (program) ? g_strdup (program) : g_build_filename (here, program, NULL);
  g_autofree char *found = strchr (program, '/') == NULL ? g_find_program_in_path (program) : NULL;
  g_autofree char *shown = wf_text_dup_line (program, WF_SHOWN_NAME_CHARS);

  if (!g_file_test (here, G_FILE_TEST_IS_DIR))
    return wf_refuse (error, "there is no folder %s", here);
  if (found != NULL)
    return TRUE;
  if (strchr (program, '/') == NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return wf_refuse (error, "“%s” is not on the PATH. For the file in this folder, write ./%s",
                      shown, shown);
  if (strchr (program, '/') == NULL)
    return wf_refuse (error, "there is no program “%s” on the PATH", shown);
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return wf_refuse (error, "%s is a folder, not a program", shown);
  return access (path, X_OK) == 0
         || wf_refuse (error, "cannot run %s: %s", shown, g_strerror (errno));
}

void
wf_recording_update (WfRecording *self)
{
  const Recorder *recorder = self->recorder;
  const WfLaunchStats *stats = recorder->stats;
  WfTrace *trace = self->trace;

  wf_spool_drain (recorder->spool, recorder->stats, trace);
  for (guint i = trace->devices->len; i < stats->devices->len; i++)
    wf_traced_gpu_add (trace, &g_array_index (stats->devices, WfSpoolDevice, i), self->catalog);
  wf_loaded_code_update (recorder->code, stats->names);
  wf_launch_list_unref (trace->launches);
  trace->launches = wf_traced_launches_new (stats, trace->devices, recorder->code, self->catalog);
  trace->n_lumped = stats->n_lumped;
}

void
wf_recording_pass_output (WfRecording *self, GString *output)
{
  if (output->len > 0)
    self->take_output (self, output->str, output->len);
  g_string_truncate (output, 0);
}

static void
drain_if_due (Recorder *recorder)
{
  WfTrace *trace = recorder->recording->trace;
  WfRecordingObserver *observer = recorder->recording->observer;
  const gint64 now_us = g_get_monotonic_time ();

  if (!(observer != NULL && observer->is_awaited (observer))
      && now_us - recorder->drained_us < DRAIN_US)
    return;
  wf_spool_drain (recorder->spool, recorder->stats, trace);
  recorder->drained_us = now_us;
  if (recorder->first_launch_us == 0 && (trace->n_launching > 0 || trace->fault != NULL))
    recorder->first_launch_us = now_us;
  if (observer != NULL)
    observer->watch (observer, recorder->stats, recorder->code);
}

static gboolean
is_time_up (const Recorder *recorder)
{
  const WfRecording *self = recorder->recording;
  const gint64 limit_ms = self->trace->request->duration_ms;
  const gint64 added_us = self->observer != NULL ? self->observer->added_us : 0;

  return limit_ms > 0 && recorder->first_launch_us > 0
         && g_get_monotonic_time () - recorder->first_launch_us - added_us >= limit_ms * 1000;
}

static gboolean
on_tick (WfProcess *process, GPid pid, GString *output)
{
  Recorder *recorder = (Recorder *)process;
  WfRecording *self = recorder->recording;
  WfTrace *trace = self->trace;

  wf_recording_pass_output (self, output);
  trace->seconds = (double)(g_get_monotonic_time () - recorder->started_us) / G_USEC_PER_SEC;
  drain_if_due (recorder);
  if (self->attend != NULL && !self->attend (self, pid) && trace->end == WF_TRACE_CUT)
    trace->end = WF_TRACE_INTERRUPTED;
  if (is_time_up (recorder) && trace->end == WF_TRACE_CUT)
    trace->end = WF_TRACE_TIME_UP;
  return trace->end == WF_TRACE_CUT;
}

/* An orphan no longer shows whose child it was, but its environment still names our spool. */
static void
await_orphans (Recorder *recorder)
{
  g_autofree char *item
      = g_strconcat (WF_SPOOL_VARIABLE "=", wf_spool_get_path (recorder->spool), NULL);
  const gint64 end_us = g_get_monotonic_time () + LINGER_US;
  WfTrace *trace = recorder->recording->trace;

  while ((trace->n_outliving = wf_processes_count_with_variable (item)) > 0
         && g_get_monotonic_time () < end_us)
    {
      drain_if_due (recorder);
      g_usleep (DRAIN_US);
    }
}

static GStrv
dup_environment (const WfRecording *self, const WfSpool *spool, const char *directory)
{
  const char *given = self->trace->request->cupti;
  g_autofree char *cupti = given != NULL ? g_canonicalize_filename (given, NULL) : NULL;
  GStrv items = g_environ_setenv (g_strdupv ((GStrv)self->environment), WF_HOOK_VARIABLE,
                                  self->library, TRUE);

  items = g_environ_setenv (items, WF_SPOOL_VARIABLE, wf_spool_get_path (spool), TRUE);
  if (cupti != NULL)
    items = g_environ_setenv (items, WF_CUPTI_VARIABLE, cupti, TRUE);
  if (directory != NULL)
    items = g_environ_setenv (items, "PWD", directory, TRUE);
  return items;
}

static gboolean
run_program (WfRecording *self, Recorder *recorder, GError **error)
{
  WfTrace *trace = self->trace;
  g_autofree char *directory = wf_trace_request_dup_directory (trace->request);
  g_auto (GStrv) environment = dup_environment (self, recorder->spool, directory);
  g_auto (WfProcessOutcome) outcome = { 0 };
  g_autoptr (GError) cause = NULL;

  recorder->process = (WfProcess){
    trace->request->command,
    (const char *const *)environment,
    directory,
    .input_fd = self->input != NULL ? wf_rewind_start (self->input) : 0,
    .errors = self->drops_errors ? WF_ERRORS_KEPT : WF_ERRORS_SHARED,
    .keeps_stdin = TRUE,
    .keeps_stdout = self->take_output == NULL,
    .is_guest = TRUE,
    .on_tick = on_tick,
    .tick_ms = self->observer != NULL ? OBSERVER_TICK_MS : 0,
    .grace_s = GRACE_S,
  };
  recorder->started_us = g_get_monotonic_time ();
  if (!wf_process_run (&recorder->process, NULL, &outcome, &cause))
    return wf_refuse (error, "%s", cause->message);

  wf_recording_pass_output (self, outcome.results);
  trace->seconds = (double)(g_get_monotonic_time () - recorder->started_us) / G_USEC_PER_SEC;
  trace->exit_status = outcome.exit_status;
  trace->signal = outcome.signal;
  if (trace->end == WF_TRACE_CUT)
    trace->end = WF_TRACE_ENDED;
  if (trace->end == WF_TRACE_ENDED)
    await_orphans (recorder);
  wf_recording_update (self);
  return TRUE;
}

gboolean
wf_recording_run (WfRecording *self, GError **error)
{
  g_autoptr (WfSpool) spool = wf_spool_new (self->progress, error);
  g_autoptr (WfLaunchStats) stats = wf_launch_stats_new (self->observer != NULL);
  g_autoptr (WfLoadedCode) code
      = spool != NULL ? wf_loaded_code_new (wf_spool_get_path (spool)) : NULL;
  Recorder recorder = { .recording = self, spool, stats, code };
  gboolean has_run;

  self->recorder = &recorder;
  has_run = spool != NULL && run_program (self, &recorder, error);
  if (has_run && self->observer != NULL && self->observer->finish != NULL)
    self->observer->finish (self->observer, stats, code);
  self->recorder = NULL;
  return has_run;
}
