#include "tune/wf-tune-job.h"

#include "base/wf-file.h"
#include "capture/wf-capturer.h"

#include <math.h>

static void
rerun_if_missed (WfTuneJob *self, WfCapturer *capturer)
{
  const guint n_missed = wf_capturer_count_missed (capturer);
  g_autofree char *text = g_strdup_printf ("running the program again, to capture %s",
                                           WF_PLURAL (n_missed, "launch"));
  g_autoptr (GError) cause = NULL;

  if (n_missed == 0 || !wf_progress_check (self->tuner.progress, NULL))
    return;
  self->tuner.announce (&self->tuner, text);
  self->n_reruns++;
  if (!wf_capturer_rerun (capturer, &cause))
    self->warn ("the program did not run again", cause);
}

/* Under MPS nothing can be replayed, so the program runs only if its captures are to be kept. */
static WfCaptureSet *
capture (WfTuneJob *self, WfRecording *recording, GError **error)
{
  const WfTuner *tuner = &self->tuner;
  g_autofree char *folder = wf_path_dup_expanded (tuner->options->keep_folder);
  g_autoptr (WfCaptureSet) set = NULL;
  g_autoptr (WfCapturer) capturer = NULL;
  g_autoptr (GError) cause = NULL;

  if (!wf_trace_request_check (recording->trace->request, error) || !self->check_driver (error)
      || (folder == NULL && !self->check_no_mps (error)))
    return NULL;
  set = wf_capture_set_new (folder, tuner->progress, error);
  if (set != NULL)
    capturer = wf_capturer_new (recording, tuner->options, set, tuner->progress, error);
  if (capturer == NULL || !self->record (recording, error))
    return NULL;
  if (recording->trace->end == WF_TRACE_INTERRUPTED)
    wf_progress_cancel (tuner->progress);
  rerun_if_missed (self, capturer);
  if (folder != NULL && set->entries->len > 0
      && !wf_capture_set_save (set, recording->trace, &cause))
    self->warn ("the capture cannot be tuned again", cause);
  return g_steal_pointer (&set);
}

static WfCaptureSet *
reopen (const WfTuneJob *self, WfRecording *recording, GError **error)
{
  g_autofree char *folder = wf_path_dup_expanded (recording->trace->request->command[0]);
  g_autoptr (WfCaptureSet) set
      = wf_capture_set_open (folder, recording->trace, recording->catalog, error);

  if (set != NULL && self->check_driver (error) && self->check_gpu (error))
    return g_steal_pointer (&set);
  wf_launch_list_unref (recording->trace->launches);
  recording->trace->launches = wf_launch_list_new ();
  return NULL;
}

gboolean
wf_tune_job_run (WfTuneJob *self, WfRecording *recording, GError **error)
{
  g_autoptr (WfCaptureSet) set = self->tuner.options->is_kept ? reopen (self, recording, error)
                                                              : capture (self, recording, error);

  if (set == NULL || !self->check_no_mps (error))
    return FALSE;
  wf_tuner_run (&self->tuner, set, recording->trace->launches);
  return TRUE;
}

void
wf_tune_job_add_options (json_t *job, const WfTuneOptions *options)
{
  json_object_update_new (
      job,
      json_pack ("{ss so? so? si sf sf so? sb sb so? so?}", "job", "tune", "patterns",
                 wf_job_pack_texts ((const char *const *)options->patterns), "excluded",
                 wf_job_pack_texts ((const char *const *)options->excluded), "top", options->top,
                 "budget", options->budget_s, "tolerance", options->tolerance, "keep",
                 wf_job_pack_text (options->keep_folder), "may_rerun", options->may_rerun,
                 "is_kept", options->is_kept, "build", wf_job_pack_text (options->build_command),
                 "varied", wf_job_pack_texts ((const char *const *)options->varied)));
}

static GStrv
dup_patterns (WfMembers job, const char *key)
{
  return json_array_size (wf_members_get (job, key)) > 0 ? wf_members_dup_texts (job, key) : NULL;
}

WfTuneOptions
wf_tune_job_dup_options (WfMembers job)
{
  return (WfTuneOptions){ dup_patterns (job, "patterns"),
                          dup_patterns (job, "excluded"),
                          MAX (wf_members_get_int (job, "top"), 0),
                          fmax (wf_members_get_number (job, "budget"), 0),
                          fmax (wf_members_get_number (job, "tolerance"), 0),
                          g_strdup (wf_members_get_text (job, "keep")),
                          wf_members_get_flag (job, "may_rerun"),
                          wf_members_get_flag (job, "is_kept"),
                          g_strdup (wf_members_get_text (job, "build")),
                          dup_patterns (job, "varied") };
}
