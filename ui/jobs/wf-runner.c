#include "jobs/wf-runner.h"

#define COLLECT_MS 100
#define MAX_OUTPUT_LINES 5000

/* A text view lays out a line as a whole, so a longer one is broken. */
#define MAX_LINE_CHARS 1000

/* If more than MAX_WAITING_BYTES of output is uncollected, the oldest is dropped.
 * MAX_COLLECTED_BYTES is about as much as the window can add in one frame. */
#define MAX_WAITING_BYTES (256 << 10)
#define MAX_COLLECTED_BYTES (16 << 10)

#define LOCK(job) G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(job)->lock)

struct _WfRunner
{
  GObject parent_instance;
  WfDocument *document;
  GtkTextBuffer *output;
  WfChildJob *job;
  guint collect_timer;
};

G_DEFINE_FINAL_TYPE (WfRunner, wf_runner, G_TYPE_OBJECT)

static guint changed_signal;

static gboolean
on_output (WfJobClient *client, const char *bytes, gsize length)
{
  GString *waiting = ((WfChildJob *)client)->new_output;
  LOCK ((WfChildJob *)client);

  g_string_append_len (waiting, bytes, (gssize)length);
  if (waiting->len > MAX_WAITING_BYTES)
    g_string_erase (waiting, 0, (gssize)(waiting->len - MAX_WAITING_BYTES));
  return TRUE;
}

static void
on_notice (WfJobClient *client, const char *text)
{
  WfChildJob *job = (WfChildJob *)client;
  LOCK (job);

  g_free (job->new_step);
  job->new_step = g_strdup (text);
  job->new_step[0] = g_ascii_toupper (text[0]);
  job->new_fraction = -1;
}

static void
on_progress (WfProgress *progress, const char *step, gsize done, gsize total)
{
  WfChildJob *job = (WfChildJob *)((char *)progress - offsetof (WfChildJob, progress));
  LOCK (job);

  job->new_fraction = total > 0 ? (double)done / total : -1;
}

static void
clear_job (gpointer data)
{
  WfChildJob *job = data;

  job->clear (job);
  g_free ((char *)job->client.host.name);
  g_free ((char *)job->client.host.program);
  g_clear_pointer (&job->source, wf_source_unref);
  g_free (job->step);
  g_clear_error (&job->error);
  g_mutex_clear (&job->lock);
  g_string_free (job->new_output, TRUE);
  g_free (job->new_step);
}

static void
run_in_thread (GTask *task, gpointer unused, gpointer data, GCancellable *cancellable)
{
  WfChildJob *job = data;
  GError *error = NULL;

  if (job->work (job, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_thread_ended (GObject *unused, GAsyncResult *result, gpointer data)
{
  WfChildJob *job = data;

  g_task_propagate_boolean (G_TASK (result), job->was_stopped ? NULL : &job->error);
  job->has_ended = TRUE;
  g_rc_box_release_full (job, clear_job);
  g_application_release (g_application_get_default ());
}

static void
drop_job (WfRunner *self)
{
  g_clear_handle_id (&self->collect_timer, g_source_remove);
  wf_runner_stop (self);
  if (self->job != NULL)
    g_rc_box_release_full (g_steal_pointer (&self->job), clear_job);
}

static void
wf_runner_finalize (GObject *object)
{
  WfRunner *self = WF_RUNNER (object);

  drop_job (self);
  g_object_unref (self->document);
  g_object_unref (self->output);
  G_OBJECT_CLASS (wf_runner_parent_class)->finalize (object);
}

static void
wf_runner_class_init (WfRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_runner_finalize;
  changed_signal = g_signal_new ("changed", WF_TYPE_RUNNER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
wf_runner_init (WfRunner *self)
{
  self->output = gtk_text_buffer_new (NULL);
  gtk_text_buffer_set_enable_undo (self->output, FALSE);
}

static void
on_source (WfRunner *self)
{
  if (self->job != NULL && self->job->source != NULL
      && self->job->source != wf_document_get_source (self->document))
    wf_runner_forget (self);
}

WfRunner *
wf_runner_new (WfDocument *document)
{
  WfRunner *self = g_object_new (WF_TYPE_RUNNER, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "notify::source", G_CALLBACK (on_source), self,
                           G_CONNECT_SWAPPED);
  return self;
}

/* Appends the program's output, without the terminal's escape sequences for colours and cursor
 * movement. */
static void
append_output (const WfRunner *self, const char *text)
{
  g_autoptr (GRegex) escapes = g_regex_new ("\\e\\[[0-9;?]*[A-Za-z]", 0, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal (escapes, text, -1, 0, "", 0, NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  GtkTextIter start, end;
  int column;

  gtk_text_buffer_get_end_iter (self->output, &end);
  column = gtk_text_iter_get_line_offset (&end);
  for (const char *p = plain; *p != '\0'; p = g_utf8_next_char (p))
    {
      column = *p == '\n' || *p == '\r' ? 0 : column % MAX_LINE_CHARS + 1;
      g_string_append_unichar (lines, g_utf8_get_char (p));
      if (column == MAX_LINE_CHARS)
        g_string_append_c (lines, '\n');
    }
  gtk_text_buffer_insert (self->output, &end, lines->str, -1);

  gtk_text_buffer_get_start_iter (self->output, &start);
  gtk_text_buffer_get_iter_at_line (
      self->output, &end,
      MAX (gtk_text_buffer_get_line_count (self->output) - MAX_OUTPUT_LINES, 0));
  gtk_text_buffer_delete (self->output, &start, &end);
}

/* Takes the step, and returns the next part of the output. An incomplete UTF-8 character at its end
 * is left until the rest arrives. */
static char *
take_news (WfChildJob *job)
{
  LOCK (job);
  GString *waiting = job->new_output;
  const char *end = waiting->str + MIN (waiting->len, MAX_COLLECTED_BYTES);
  const char *last = g_utf8_find_prev_char (waiting->str, end);
  char *text;

  if (last != NULL && (last > waiting->str || !job->has_ended)
      && g_utf8_get_char_validated (last, end - last) == (gunichar)-2 && *last != '\0')
    end = last;
  text = g_utf8_make_valid (waiting->str, end - waiting->str);
  g_string_erase (waiting, 0, end - waiting->str);
  g_free (job->step);
  job->step = g_strdup (job->new_step);
  job->fraction = job->new_fraction;
  job->is_busy = !job->has_ended || waiting->len > 0;
  return text;
}

static gboolean
on_collect (gpointer data)
{
  WfRunner *self = data;
  /* The document's signals may lead to the job being forgotten. */
  WfChildJob *job = g_rc_box_acquire (self->job);
  g_autofree char *output = take_news (job);

  if (*output != '\0')
    append_output (self, output);
  if (!job->is_busy)
    g_clear_handle_id (&self->collect_timer, g_source_remove);
  if (job->collect (job, self->document) || !job->is_busy)
    g_signal_emit (self, changed_signal, 0);
  g_rc_box_release_full (job, clear_job);
  return G_SOURCE_CONTINUE;
}

/* The `warpfit` beside this program, or else the one on the PATH. */
static char *
dup_local_program (void)
{
  g_autofree char *own = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (own != NULL ? own : "/");
  g_autofree char *beside = g_build_filename (folder, "warpfit", NULL);

  return g_strdup (g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE) ? beside : "warpfit");
}

void
wf_runner_start (WfRunner *self, WfChildJob *job, const char *host, const char *remote_program)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_thread_ended, g_rc_box_acquire (job));

  job->client = (WfJobClient){
    { g_strdup (wf_text_or_null (host)),
      *host != '\0' ? g_strdup (wf_text_or_null (remote_program)) : dup_local_program () },
    &job->progress,
    on_output,
    on_notice,
    .is_detached = TRUE,
    .timeout_s = job->client.timeout_s,
  };
  job->progress.report = on_progress;
  job->is_busy = TRUE;
  job->fraction = job->new_fraction = -1;
  job->new_output = g_string_new (NULL);
  g_mutex_init (&job->lock);

  drop_job (self);
  gtk_text_buffer_set_text (self->output, "", 0);
  self->job = job;
  self->collect_timer
      = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, COLLECT_MS, on_collect, self, NULL);
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run_in_thread);
  g_signal_emit (self, changed_signal, 0);
}

void
wf_runner_stop (WfRunner *self)
{
  if (self->job == NULL || self->job->has_ended)
    return;
  self->job->was_stopped = TRUE;
  wf_progress_cancel (&self->job->progress);
}

void
wf_runner_forget (WfRunner *self)
{
  drop_job (self);
  g_signal_emit (self, changed_signal, 0);
}

WfChildJob *
wf_runner_get_job (const WfRunner *self)
{
  return self->job;
}

WfDocument *
wf_runner_get_document (const WfRunner *self)
{
  return self->document;
}

GtkTextBuffer *
wf_runner_get_output (const WfRunner *self)
{
  return self->output;
}
