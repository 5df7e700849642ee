#include "capture/wf-rerun.h"

#include <stddef.h>

/* A capture waits for the GPU for this long, plus a multiple of the launch's own time. */
#define PATIENCE_NS ((gint64)10000000000)
#define PATIENCE_FACTOR 4

#define REPORT_US 100000

typedef struct
{
  WfRecording recording;
  WfBoardWatcher watcher;
  WfRecording *first;
  GArray *missed;
  gint64 reported_us;
} Rerun;

static Rerun *
get_rerun (WfRecordingObserver *observer)
{
  return (Rerun *)((char *)observer - offsetof (Rerun, watcher));
}

static void
watch (WfRecordingObserver *observer, const WfLaunchStats *stats, WfLoadedCode *code)
{
  Rerun *self = get_rerun (observer);
  const WfOpenOffer *offer = g_steal_pointer (&self->watcher.offer);
  WfMissedLaunch *wanted = NULL;

  if (offer == NULL)
    return;
  WF_FOREACH (WfMissedLaunch, launch, self->missed)
    if (launch->capture == 0
        && wf_configuration_hash (launch->name, &launch->setup)
               == wf_configuration_hash (offer->name, &offer->setup))
      wanted = launch;
  wf_board_set_countdowns (wf_board_folder_get_board (self->watcher.folder), offer->name,
                           &offer->setup, 0, WF_NEVER);
  if (wanted == NULL)
    wf_board_folder_answer (self->watcher.folder, NULL, code);
  else
    wanted->capture = wf_board_folder_answer (
        self->watcher.folder,
        &(WfCaptureRequest){
            wf_board_folder_get_free_bytes (self->watcher.folder) / 2, WF_NEVER,
            PATIENCE_NS + PATIENCE_FACTOR * MIN (wanted->sample.duration_ns, WF_NEVER / 8) },
        code);
}

/* Once all is captured, the program is stopped only if the first run was stopped too. Otherwise it
 * runs to its end, so that it leaves none of its own files half written. */
static gboolean
attend (WfRecording *recording, GPid pid)
{
  Rerun *self = (Rerun *)recording;
  const WfBoard *board = wf_board_folder_get_board (self->watcher.folder);
  guint n_done = 0;

  WF_FOREACH (const WfMissedLaunch, launch, self->missed)
    n_done += board->requests[launch->capture].state > WF_CAPTURE_BEGUN;
  /* A bar would mix with the program's output on a terminal, but a client needs a sign of life. */
  if (recording->take_output != NULL && g_get_monotonic_time () - self->reported_us >= REPORT_US)
    {
      wf_progress_report (recording->progress, "Capturing", n_done, self->missed->len + 1);
      self->reported_us = g_get_monotonic_time ();
    }
  return wf_progress_check (recording->progress, NULL)
         && (n_done < self->missed->len || self->first->trace->end == WF_TRACE_ENDED);
}

static void
pass_output (WfRecording *recording, const char *bytes, gsize length)
{
  WfRecording *first = ((const Rerun *)recording)->first;

  first->take_output (first, bytes, length);
}

static void
ask_for_missed (WfBoard *board, const GArray *missed)
{
  wf_board_close (board);
  for (guint i = 0; i < WF_BOARD_COUNTDOWNS; i++)
    board->countdowns[i] = WF_NEVER;
  WF_FOREACH (const WfMissedLaunch, launch, missed)
    wf_board_set_countdowns (board, launch->name, &launch->setup, 0, launch->sample.number);
}

gboolean
wf_rerun (WfRecording *first, WfBoardFolder *folder, GArray *missed, WfProgress *progress,
          GError **error)
{
  g_autoptr (WfTrace) trace = wf_trace_new (first->trace->request, NULL);
  g_autofree char *path = wf_board_folder_dup_path (folder, 0);
  g_auto (GStrv) environment
      = g_environ_setenv (g_strdupv ((GStrv)first->environment), WF_BOARD_VARIABLE, path, TRUE);
  Rerun self = { { trace, first->catalog, first->library, progress, attend,
                   first->take_output != NULL ? pass_output : NULL, &self.watcher.observer,
                   (const char *const *)environment, first->input, first->drops_errors },
                 { { wf_board_watcher_poll, watch }, folder },
                 first,
                 missed };

  ask_for_missed (wf_board_folder_get_board (folder), missed);
  if (!wf_recording_run (&self.recording, error))
    return FALSE;
  if (wf_trace_has_failed (trace) && !wf_trace_has_failed (first->trace)
      && wf_progress_check (progress, NULL))
    {
      first->trace->exit_status = trace->exit_status;
      first->trace->signal = trace->signal;
      first->trace->failed_in_rerun = TRUE;
    }
  return TRUE;
}
