#include "jobs/wf-runner.h"

#include "jobs/wf-session.h"

#define COLLECT_MS 100
#define MAX_OUTPUT_LINES 5000

/* A text view lays out a line as a whole, so a longer one is broken. */
#define MAX_LINE_CHARS 1000

struct _WfRunner
{
  GObject parent_instance;
  WfDocument *document;
  GtkTextBuffer *output;
  WfRunnerState state;

  WfSession *session;
  guint collect_timer;
  gboolean is_stopping;
  WfCompare compare;  /* What to compare the next launches with. */
  char *asked_kernel; /* The symbol to tune, or NULL. */
  char *followed;     /* The symbol that the runner last made current, or NULL. */
};

G_DEFINE_FINAL_TYPE (WfRunner, wf_runner, G_TYPE_OBJECT)

static guint changed_signal;

static void
drop_session (WfRunner *self)
{
  g_clear_pointer (&self->session, wf_session_drop);
  g_clear_handle_id (&self->collect_timer, g_source_remove);
  g_clear_pointer (&self->asked_kernel, g_free);
  g_clear_pointer (&self->followed, g_free);
  self->state.is_busy = self->is_stopping = FALSE;
}

/* Takes @text. */
static void
say (WfRunner *self, char *text)
{
  g_free (self->state.text);
  self->state.text = text;
  g_signal_emit (self, changed_signal, 0);
}

static void
wf_runner_finalize (GObject *object)
{
  WfRunner *self = WF_RUNNER (object);

  drop_session (self);
  g_object_unref (self->document);
  g_clear_object (&self->output);
  g_clear_pointer (&self->state.source, wf_source_unref);
  g_clear_pointer (&self->state.program, wf_program_unref);
  g_free (self->state.text);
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
  if (self->state.source != NULL && self->state.source != wf_document_get_source (self->document))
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

/* Of the launches whose tuning is at @stage, the one that takes most time; or NULL. @name may be
 * NULL.
 */
static const WfLaunch *
find_hottest (const WfLaunchList *launches, WfTuningStage stage, const char *name)
{
  const WfLaunch *hottest = NULL;

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (launches, i);

      if (launch->tuning != NULL && launch->tuning->stage == stage
          && (name == NULL || g_strcmp0 (name, launch->build.name) == 0)
          && (hottest == NULL || launch->timing.time_ns > hottest->timing.time_ns))
        hottest = launch;
    }
  return hottest;
}

/* Shows each kernel while it is being tuned, and at the end the one that takes most time. It stops
 * following once the user selects another kernel. */
static void
follow_tuning (WfRunner *self, const WfBulletin *news)
{
  const char *shown = wf_document_get_row (self->document)->launch->build.name;
  const WfLaunch *launch = find_hottest (
      news->launches, news->is_final ? WF_STAGE_ENDED : WF_STAGE_RUNNING, self->asked_kernel);

  if (launch == NULL || (self->followed != NULL && g_strcmp0 (shown, self->followed) != 0))
    return;
  wf_document_aim_at (self->document, news->launches, launch);
  g_free (self->followed);
  self->followed = g_strdup (launch->build.name);
}

static void
load (WfRunner *self, const WfBulletin *news)
{
  const WfCompare compare = self->compare;

  self->compare = WF_COMPARE_AS_BEFORE;
  if (self->state.task != WF_TASK_TRACE)
    follow_tuning (self, news);
  wf_document_load_run (self->document, news->launches, self->state.source, compare,
                        !news->is_final);

  /* A new program is evaluated on the GPU that it ran on. */
  if (compare == WF_COMPARE_NEVER)
    wf_document_set_target (self->document, WF_NO_TARGET);
}

static char *
dup_activity (const WfRunner *self, const char *step)
{
  if (self->is_stopping)
    return g_strdup ("Stopping…");
  if (step != NULL)
    return g_strconcat (step, "…", NULL);
  return g_strdup_printf ("Running %s%s…", self->state.source->title,
                          self->state.task != WF_TASK_TRACE ? " to find what to tune" : "");
}

static gboolean
on_collect (gpointer data)
{
  WfRunner *self = data;
  g_auto (WfBulletin) news = { 0 };

  wf_session_collect (self->session, &news);
  if (*news.output != '\0')
    append_output (self, news.output);
  if (news.launches != NULL)
    load (self, &news);
  self->state.fraction = news.fraction;
  self->state.has_failed = news.failure != NULL;
  if (news.is_over)
    drop_session (self);
  say (self, !news.is_over          ? dup_activity (self, news.step)
             : news.failure != NULL ? g_steal_pointer (&news.failure)
                                    : g_steal_pointer (&news.ending));
  return G_SOURCE_CONTINUE;
}

void
wf_runner_start (WfRunner *self, WfProgram *program, WfTask task)
{
  WfSource *shown = wf_document_get_source (self->document);
  const WfLaunch *current = wf_document_get_row (self->document)->launch;
  const gboolean is_again = shown != NULL && wf_program_matches (shown->program, program);
  const WfErrand errand
      = { program, task != WF_TASK_TRACE, task == WF_TASK_TUNE_CURRENT ? current->build.name : NULL,
          is_again ? wf_document_get_report (self->document)->launches : NULL };
  g_autoptr (WfSource) former = self->state.source;
  g_autoptr (WfProgram) former_program = self->state.program;

  drop_session (self);
  gtk_text_buffer_set_text (self->output, "", 0);
  self->state
      = (WfRunnerState){ is_again ? wf_source_ref (shown) : wf_source_new_for_program (program),
                         wf_program_ref (program),
                         task,
                         TRUE,
                         FALSE,
                         self->state.text,
                         -1 };
  self->compare = !is_again               ? WF_COMPARE_NEVER
                  : task == WF_TASK_TRACE ? WF_COMPARE_WITH_SHOWN
                                          : WF_COMPARE_AS_BEFORE;
  self->asked_kernel = g_strdup (errand.kernel);
  self->session = wf_session_start (&errand, wf_document_get_catalog (self->document));
  self->collect_timer
      = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, COLLECT_MS, on_collect, self, NULL);
  say (self, dup_activity (self, NULL));
}

void
wf_runner_stop (WfRunner *self)
{
  self->is_stopping = self->session != NULL;
  if (self->is_stopping)
    wf_session_stop (self->session);
}

void
wf_runner_forget (WfRunner *self)
{
  drop_session (self);
  g_clear_pointer (&self->state.source, wf_source_unref);
  g_clear_pointer (&self->state.program, wf_program_unref);
  self->state.has_failed = FALSE;
  say (self, NULL);
}

const WfRunnerState *
wf_runner_get_state (const WfRunner *self)
{
  return &self->state;
}

GtkTextBuffer *
wf_runner_get_output (const WfRunner *self)
{
  return self->output;
}
