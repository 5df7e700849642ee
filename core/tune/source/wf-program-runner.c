#include "tune/source/wf-program-runner.h"

#include "base/wf-error.h"
#include "capture/wf-copies-format.h"

/* A run counts as hung after HANG_US plus HANG_FACTOR times the first run's time. One that captures
 * gets CAPTURING_US more. */
#define HANG_US 5000000
#define HANG_FACTOR 4
#define CAPTURING_US 120000000

/* How long a capture waits for a GPU on which no kernel ends. */
#define PATIENCE_NS 60000000000

#define MAX_OUTPUT_BYTES (1 << 20)
#define MAX_TYPED_KERNELS 256
#define REPORT_US 200000

/* The program as it starts in a copy, with its output kept from the user. */
typedef struct
{
  WfRecording recording;
  WfTraceRequest request;
  GStrv command, environment;
  char *directory;
  GString *output;
  const WfProgramRunner *runner;
  gint64 end_us, reported_us;
} Start;

static gboolean
attend (WfRecording *recording, GPid pid)
{
  Start *self = (Start *)recording;
  const gint64 now_us = g_get_monotonic_time ();

  if (now_us - self->reported_us >= REPORT_US)
    {
      wf_progress_report (recording->progress, "Running the program", self->runner->n_runs, 0);
      self->reported_us = now_us;
    }
  return wf_progress_check (recording->progress, NULL) && now_us < self->end_us;
}

static void
keep_output (WfRecording *recording, const char *bytes, gsize length)
{
  GString *output = ((const Start *)recording)->output;

  if (output != NULL)
    g_string_append_len (output, bytes, (gssize)MIN (length, MAX_OUTPUT_BYTES - output->len));
}

static void
init_start (Start *self, const WfProgramRunner *runner, const WfWorktree *worktree)
{
  const WfRecording *own = runner->recording;

  *self = (Start){ { NULL, own->catalog, own->library, runner->job->tuner.progress, attend,
                     keep_output, .input = own->input, .drops_errors = TRUE },
                   *own->trace->request,
                   wf_worktree_dup_command (worktree, own->trace->request->command),
                   wf_worktree_dup_environment (worktree),
                   wf_worktree_dup_folder (worktree),
                   .runner = runner,
                   .end_us = G_MAXINT64 };
  self->request.command = (const char *const *)self->command;
  self->request.directory = self->directory;
  self->request.duration_ms = runner->end_us < G_MAXINT64
                                  ? MAX ((runner->end_us - g_get_monotonic_time ()) / 1000, 1)
                                  : 0;
  self->recording.trace = wf_trace_new (&self->request, NULL);
}

static void
clear_start (Start *self)
{
  g_clear_pointer (&self->recording.trace, wf_trace_free);
  g_strfreev (self->command);
  g_strfreev (self->environment);
  g_free (self->directory);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Start, clear_start)

typedef struct
{
  WfBoardWatcher watcher;
  WfProgramRun *run;
  const WfRecording *recording;
  gboolean is_first;
} Observer;

static gboolean
is_awaited (WfRecordingObserver *observer)
{
  return ((const WfBoardWatcher *)observer)->folder != NULL && wf_board_watcher_poll (observer);
}

static void
watch (WfRecordingObserver *observer, const WfLaunchStats *stats, WfLoadedCode *code)
{
  Observer *self = (Observer *)observer;
  const WfOpenOffer *offer = g_steal_pointer (&self->watcher.offer);
  WfBoardFolder *folder = self->watcher.folder;
  WfWantedLaunch *found = NULL;

  if (offer == NULL)
    return;
  WF_FOREACH (WfWantedLaunch, wanted, self->run->wanted)
    if (wanted->request == 0 && g_str_equal (wanted->name, offer->name))
      found = wanted;
  wf_board_set_countdowns (wf_board_folder_get_board (folder), offer->name, &offer->setup, WF_NEVER,
                           0);
  if (found == NULL)
    wf_board_folder_answer (folder, NULL, code);
  else
    found->request = wf_board_folder_answer (
        folder,
        &(WfCaptureRequest){ wf_board_folder_get_free_bytes (folder) / 2, WF_NEVER, PATIENCE_NS },
        code);
}

static char *
dup_ptx (const Observer *self, const WfLoadedCode *code, const WfLaunch *launch)
{
  g_autoptr (GPtrArray) kernels
      = wf_loaded_code_find (code, launch, self->run->launches, self->recording->catalog);

  return kernels->len == 1 || (kernels->len > 1 && launch->build.checksum != WF_CHECKSUM_MIXED)
             ? wf_loaded_code_dup_ptx (code, kernels->pdata[0])
             : NULL;
}

static void
find_floats (const Observer *self, const WfLoadedCode *code)
{
  guint n_read = 0;

  WF_FOREACH (const WfRunKernel, kernel, self->run->kernels)
    {
      g_autofree char *ptx
          = n_read++ < MAX_TYPED_KERNELS ? dup_ptx (self, code, kernel->launch) : NULL;

      self->run->floats |= ptx != NULL ? wf_ptx_traits_find (ptx, kernel->launch->build.name).floats
                                       : WF_FLOAT_SINGLE | WF_FLOAT_DOUBLE;
    }
}

static void
finish (WfRecordingObserver *observer, const WfLaunchStats *stats, const WfLoadedCode *code)
{
  const Observer *self = (const Observer *)observer;
  WfProgramRun *run = self->run;

  wf_program_run_finish (run, self->recording->trace, stats);
  if (self->is_first)
    find_floats (self, code);
  WF_FOREACH (WfWantedLaunch, wanted, run->wanted)
    WF_FOREACH (const WfRunKernel, kernel, run->kernels)
      if (wanted->request > 0 && g_strcmp0 (kernel->launch->build.name, wanted->name) == 0
          && wf_board_folder_get_board (run->board)->requests[wanted->request].state
                 == WF_CAPTURE_SAVED)
        {
          wanted->folder = wf_board_folder_dup_path (run->board, wanted->request);
          wanted->ptx = dup_ptx (self, code, kernel->launch);
        }
}

static gboolean
ask_for_captures (WfProgramRun *run, Start *start, GError **error)
{
  g_autofree char *path = NULL;

  run->board = wf_board_folder_new (run->folder, start->recording.progress, error);
  if (run->board == NULL)
    return FALSE;
  wf_board_close (wf_board_folder_get_board (run->board));
  WF_FOREACH (const WfWantedLaunch, wanted, run->wanted)
    wf_board_set_countdowns (wf_board_folder_get_board (run->board), wanted->name,
                             &(WfSpoolSetup){ 0 }, wanted->number, 0);
  path = wf_board_folder_dup_path (run->board, 0);
  start->environment = g_environ_setenv (start->environment, WF_BOARD_VARIABLE, path, TRUE);
  return TRUE;
}

/* The user's own recording is lent the copy's program for this run. */
static gboolean
record_first (const WfProgramRunner *self, const Start *start, GError **error)
{
  WfRecording *own = self->recording;
  const WfTraceRequest *request = own->trace->request;
  gboolean has_run;

  own->trace->request = &start->request;
  own->observer = start->recording.observer;
  own->environment = start->recording.environment;
  has_run = self->job->record (own, error);
  own->trace->request = request;
  own->observer = NULL;
  own->environment = NULL;
  if (own->trace->end == WF_TRACE_INTERRUPTED)
    wf_progress_cancel (self->job->tuner.progress);
  return has_run;
}

static gboolean
check_allowance (const WfProgramRunner *self, guint n_more, GError **error)
{
  if (!wf_progress_check (self->job->tuner.progress, NULL))
    {
      g_set_error_literal (error, WF_ERROR, WF_ERROR_CANCELLED, "the tuning was stopped");
      return FALSE;
    }
  return (g_get_monotonic_time () < self->end_us && self->n_runs + n_more <= WF_MAX_RUNS)
         || wf_refuse (error, "the budget ran out");
}

static char *
dup_run_folder (const WfProgramRunner *self, guint number)
{
  return g_strdup_printf ("%s/run-%u", self->folder, number);
}

WfProgramRun *
wf_program_runner_run (WfProgramRunner *self, const WfWorktree *worktree, GArray *wanted,
                       GError **error)
{
  const gint64 start_us = g_get_monotonic_time ();
  g_autoptr (WfProgramRun) run = wf_program_run_new (dup_run_folder (self, self->n_runs), wanted);
  g_autofree char *first_folder = dup_run_folder (self, 0);
  g_auto (Start) start = { 0 };
  Observer observer = { { { is_awaited, watch, finish } }, run, .is_first = self->n_runs == 0 };
  gint64 wall_us;

  init_start (&start, self, worktree);
  if (!check_allowance (self, 1, error)
      || (wanted != NULL && !ask_for_captures (run, &start, error)))
    return NULL;
  observer.watcher.folder = run->board;
  observer.recording = observer.is_first ? self->recording : &start.recording;
  start.environment = g_environ_setenv (start.environment, WF_COPIES_VARIABLE, run->folder, TRUE);
  start.environment
      = g_environ_setenv (start.environment, WF_KNOWN_COPIES_VARIABLE, first_folder, TRUE);
  start.recording.environment = (const char *const *)start.environment;
  start.recording.observer = &observer.watcher.observer;
  start.output = run->output;
  start.end_us = MIN (self->end_us, start_us + HANG_US + HANG_FACTOR * self->first_us
                                        + (wanted != NULL ? CAPTURING_US : 0));
  self->n_runs++;
  if (!(observer.is_first ? record_first (self, &start, error)
                          : wf_recording_run (&start.recording, error))
      || (run->ending == NULL && !check_allowance (self, 0, error)))
    return NULL;
  wall_us = g_get_monotonic_time () - start_us;
  if (observer.is_first)
    self->first_us = self->usual_us = wall_us;
  else if (wanted == NULL && wf_worktree_is_original (worktree))
    self->usual_us = MIN (self->usual_us, wall_us);
  return g_steal_pointer (&run);
}

WfLaunchList *
wf_program_runner_tune (WfProgramRunner *self, const WfWorktree *worktree, GStrv names,
                        gint64 budget_us)
{
  const WfTuneOptions options
      = { names, .budget_s = (double)budget_us / G_USEC_PER_SEC,
          .tolerance = self->job->tuner.options->tolerance, .may_rerun = TRUE };
  WfTuneJob job = *self->job;
  g_auto (Start) start = { 0 };
  g_autoptr (GError) error = NULL;

  if (!check_allowance (self, 2, NULL))
    return NULL;
  init_start (&start, self, worktree);
  start.recording.environment = (const char *const *)start.environment;
  job.tuner.options = &options;
  job.record = wf_recording_run;
  if (!wf_tune_job_run (&job, &start.recording, &error))
    job.warn ("no launch was replayed", error);
  self->n_runs += 1 + job.n_reruns;
  return error == NULL ? wf_launch_list_ref (start.recording.trace->launches) : NULL;
}
