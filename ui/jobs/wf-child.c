#include "jobs/wf-child.h"

#include "base/wf-text.h"

#include <signal.h>

/* How long it gets to end when told to, and its pipes to close once it has ended. */
#define GRACE_S 3
#define MAX_COMPLAINT_CHARS 600

struct _WfChild
{
  GObject parent_instance;
  GSubprocess *process;
  GDataInputStream *output;
  GOutputStream *complaints;
  GCancellable *abandoned;

  guint timeout_s, timer;
  int pending; /* Of its output, its complaints and its exit. */
  gboolean exited, stopped;
  char *stop_reason;
};

G_DEFINE_FINAL_TYPE (WfChild, wf_child, G_TYPE_OBJECT)

static guint line_signal, finished_signal;

static void
wf_child_finalize (GObject *object)
{
  WfChild *self = WF_CHILD (object);

  g_clear_object (&self->process);
  g_clear_object (&self->output);
  g_object_unref (self->complaints);
  g_object_unref (self->abandoned);
  g_free (self->stop_reason);
  G_OBJECT_CLASS (wf_child_parent_class)->finalize (object);
}

static void
wf_child_class_init (WfChildClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_child_finalize;
  line_signal = g_signal_new ("line", WF_TYPE_CHILD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
  finished_signal = g_signal_new ("finished", WF_TYPE_CHILD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void
wf_child_init (WfChild *self)
{
  self->complaints = g_memory_output_stream_new_resizable ();
  self->abandoned = g_cancellable_new ();
}

static gboolean
on_timeout (gpointer data)
{
  WfChild *self = data;

  self->timer = 0;
  if (self->stopped || self->exited)
    {
      /* A process stuck in the driver outlives even this, so it is not waited for. */
      g_subprocess_force_exit (self->process);
      g_cancellable_cancel (self->abandoned);
    }
  else
    {
      g_autofree char *reason = g_strdup_printf ("warpfit gave no answer for %s and was stopped.",
                                                 WF_PLURAL (self->timeout_s, "second"));

      wf_child_stop (self, reason);
    }
  return G_SOURCE_REMOVE;
}

static void
restart_timer (WfChild *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (1000 * (self->stopped || self->exited ? GRACE_S : self->timeout_s),
                               on_timeout, self);
}

/* The child holds a reference to itself until the last of these. */
static void
settle (WfChild *self)
{
  if (--self->pending > 0)
    return;
  g_clear_handle_id (&self->timer, g_source_remove);
  g_signal_emit (self, finished_signal, 0);
  g_object_unref (self);
}

static void
on_line (GObject *stream, GAsyncResult *result, gpointer data)
{
  WfChild *self = data;
  g_autofree char *line = g_data_input_stream_read_line_finish (self->output, result, NULL, NULL);

  if (line == NULL)
    {
      settle (self);
      return;
    }
  if (!self->stopped)
    restart_timer (self);
  g_signal_emit (self, line_signal, 0, line);
  g_data_input_stream_read_line_async (self->output, G_PRIORITY_DEFAULT_IDLE, self->abandoned,
                                       on_line, self);
}

static void
on_complaints (GObject *stream, GAsyncResult *result, gpointer data)
{
  g_output_stream_splice_finish (G_OUTPUT_STREAM (stream), result, NULL);
  settle (data);
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  WfChild *self = data;

  self->exited = g_subprocess_wait_finish (self->process, result, NULL);
  restart_timer (self);
  settle (self);
}

static char *
dup_program (void)
{
  g_autofree char *own = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (own != NULL ? own : "/");
  g_autofree char *beside = g_build_filename (folder, "warpfit", NULL);

  return g_strdup (g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE) ? beside : "warpfit");
}

WfChild *
wf_child_spawn (const char *const *arguments, GBytes *input, guint timeout_s, GError **error)
{
  g_autoptr (WfChild) self = g_object_new (WF_TYPE_CHILD, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GInputStream) request = g_memory_input_stream_new ();
  g_autofree char *program = dup_program ();
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **)arguments);
  argv = g_strv_builder_end (builder);
  self->process = g_subprocess_newv ((const char *const *)argv,
                                     G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                                         | G_SUBPROCESS_FLAGS_STDERR_PIPE,
                                     error);
  if (self->process == NULL)
    return NULL;

  self->timeout_s = timeout_s;
  self->output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (self->process));
  self->pending = 3;
  if (input != NULL)
    g_memory_input_stream_add_bytes (G_MEMORY_INPUT_STREAM (request), input);
  g_output_stream_splice_async (g_subprocess_get_stdin_pipe (self->process), request,
                                G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, G_PRIORITY_DEFAULT,
                                self->abandoned, NULL, NULL);
  g_output_stream_splice_async (self->complaints, g_subprocess_get_stderr_pipe (self->process),
                                G_OUTPUT_STREAM_SPLICE_NONE, G_PRIORITY_DEFAULT, self->abandoned,
                                on_complaints, self);
  g_data_input_stream_read_line_async (self->output, G_PRIORITY_DEFAULT_IDLE, self->abandoned,
                                       on_line, self);
  g_subprocess_wait_async (self->process, self->abandoned, on_exited, self);
  restart_timer (self);
  return g_object_ref (g_steal_pointer (&self));
}

void
wf_child_stop (WfChild *self, const char *reason)
{
  if (self->stopped || self->pending == 0)
    return;
  self->stopped = TRUE;
  self->stop_reason = g_strdup (reason);
  g_subprocess_send_signal (self->process, SIGTERM);
  restart_timer (self);
}

/* The end of its stderr, where the reason for giving up is. */
static char *
dup_complaint (const WfChild *self)
{
  GMemoryOutputStream *stream = G_MEMORY_OUTPUT_STREAM (self->complaints);
  const gsize size = g_memory_output_stream_get_data_size (stream);
  const gsize kept = MIN (size, MAX_COMPLAINT_CHARS);
  const char *bytes = size > 0 ? g_memory_output_stream_get_data (stream) : "";
  GString *text = g_string_new_len (bytes + size - kept, kept);
  g_autofree char *stripped = NULL;

  g_string_replace (text, "warpfit: ", "", 0);
  stripped = g_strstrip (g_string_free (text, FALSE));
  stripped[0] = g_ascii_toupper (stripped[0]);
  return g_utf8_make_valid (stripped, -1);
}

char *
wf_child_dup_failure (const WfChild *self)
{
  g_autofree char *complaint = NULL;
  int status;

  if (self->stopped)
    return g_strdup (self->stop_reason);
  complaint = dup_complaint (self);
  if (g_subprocess_get_if_signaled (self->process))
    return g_strchomp (g_strdup_printf ("warpfit crashed: %s.\n%s",
                                        g_strsignal (g_subprocess_get_term_sig (self->process)),
                                        complaint));

  status = g_subprocess_get_exit_status (self->process);
  if (status <= 1)
    return NULL;
  if (*complaint == '\0')
    return g_strdup_printf ("warpfit ended with status %d.", status);
  return g_steal_pointer (&complaint);
}
