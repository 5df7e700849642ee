#include "jobs/wf-device-job.h"

#include "document/wf-window-remedies.h"
#include "validate/wf-validation-job.h"

#define MAX_COMPLAINT_CHARS 600

typedef struct
{
  WfDeviceJob job;
  const WfCatalog *catalog;
  GtkTextBuffer *output; /* The runner's. */
  WfValidationJob request;
  GAsyncQueue *lines; /* Those of the validation that the main loop has not yet collected. */
  GArray *found;      /* It belongs to the job's thread until that has ended. */
} Run;

static gboolean
search (WfChildJob *child, GError **error)
{
  ((Run *)child)->found = wf_devices_request (&child->client, error);
  return ((Run *)child)->found != NULL;
}

static gboolean
post_line (const char *line, gpointer lines, GError **error)
{
  g_async_queue_push (lines, g_strdup (line));
  return TRUE;
}

static gboolean
validate (WfChildJob *child, GError **error)
{
  const Run *self = (const Run *)child;
  g_autoptr (WfValidation) results = wf_validation_new ();
  WfValidationStream stream = { results, NULL, post_line, self->lines };

  return wf_validation_job_run (&self->request, self->catalog, &child->client, &stream, error)
         && (wf_validation_get_n_rows (results) > 0
             || wf_unavailable (error, "warpfit ended without measuring anything"));
}

/* The error comes after the end of the child's stderr, where ssh says why it failed. */
static char *
dup_failure (const Run *self)
{
  g_autofree char *sentence = wf_window_dup_sentence (self->job.child.error->message);
  g_autofree char *complaint = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_end_iter (self->output, &end);
  start = end;
  gtk_text_iter_backward_chars (&start, MAX_COMPLAINT_CHARS);
  complaint = g_strstrip (gtk_text_iter_get_text (&start, &end));
  return g_strconcat (complaint, *complaint != '\0' ? "\n" : "", sentence, NULL);
}

static gboolean
collect (WfChildJob *child, WfDocument *document)
{
  Run *self = (Run *)child;
  const int n_lines = g_async_queue_length (self->lines);
  g_autoptr (WfValidation) results = NULL;

  for (int i = 0; i < n_lines; i++)
    {
      g_autofree char *line = g_async_queue_pop (self->lines);

      wf_validation_feed (self->job.live, line, NULL);
    }
  if (child->is_busy)
    return n_lines > 0;

  self->job.devices = g_steal_pointer (&self->found);
  self->job.failure = child->error != NULL ? dup_failure (self) : NULL;
  results = g_steal_pointer (&self->job.live);
  if (results != NULL && wf_validation_get_n_rows (results) > 0)
    wf_document_take_results (document, g_steal_pointer (&results), FALSE);
  return TRUE;
}

static void
clear (WfChildJob *child)
{
  Run *self = (Run *)child;

  g_clear_pointer (&self->job.live, wf_validation_free);
  g_clear_pointer (&self->job.devices, g_array_unref);
  g_free (self->job.failure);
  wf_validation_job_clear (&self->request);
  g_async_queue_unref (self->lines);
  g_clear_pointer (&self->found, g_array_unref);
}

/* Takes the launches of @request, which is NULL for a search. */
static void
start (WfRunner *runner, const WfSettings *settings, const WfValidationJob *request)
{
  Run *self = g_rc_box_new0 (Run);

  self->job.child = (WfChildJob){
    { .timeout_s = settings->timeout_s },
    request != NULL ? validate : search,
    collect,
    clear,
  };
  self->catalog = wf_document_get_catalog (wf_runner_get_document (runner));
  self->output = wf_runner_get_output (runner);
  self->lines = g_async_queue_new_full (g_free);
  if (request != NULL)
    {
      self->request = *request;
      self->job.live = wf_validation_new ();
    }
  wf_runner_start (runner, &self->job.child, settings->host, settings->remote_program);
}

void
wf_device_job_start_search (WfRunner *runner, const WfSettings *settings)
{
  start (runner, settings, NULL);
}

/* Every architecture's build of the current kernel, so that the server can pick the device's. */
static void
add_builds (WfLaunchList *launches, const WfDocument *document)
{
  g_autoptr (GArray) builds = wf_document_dup_builds (document);
  const WfLaunch *all = &g_array_index (builds, WfLaunch, 0);

  for (guint i = 0; i < builds->len; i++)
    if (i == 0 || all[i].build.arch != all[0].build.arch)
      wf_launch_list_add (launches, &all[i]);
}

static void
add_rows (WfLaunchList *launches, const WfDocument *document)
{
  g_autoptr (GPtrArray) rows = wf_document_dup_rows (document);

  WF_FOREACH_PTR (const WfRow, row, rows)
    wf_launch_list_add (launches, row->launch);
}

void
wf_device_job_start_validation (WfRunner *runner, const WfSettings *settings, int device,
                                WfMode mode)
{
  const WfDocument *document = wf_runner_get_document (runner);
  const WfValidationJob request = { mode, device, .opt_in = wf_document_get_opt_in (document),
                                    .launches = wf_launch_list_new () };

  if (mode == WF_MODE_LAUNCHES && wf_document_get_report (document)->rows->len > 1)
    add_rows (request.launches, document);
  else if (mode != WF_MODE_LATENCY)
    add_builds (request.launches, document);
  start (runner, settings, &request);
}

const WfDeviceJob *
wf_device_job_get (const WfRunner *runner)
{
  static const WfDeviceJob none;
  const WfChildJob *child = wf_runner_get_job (runner);

  return child != NULL ? (const WfDeviceJob *)child : &none;
}
