#include "shell/wf-save-actions.h"

#include "base/wf-output.h"
#include "shell/wf-dialogs.h"
#include "shell/wf-unsaved.h"

/* What to do after a save or a discard. It is passed through the dialogs as the actions'
 * parameter. */
#define THEN_NOTHING ""
#define THEN_INTENT "intent"
#define THEN_CLOSE "close"

struct WfSaveActions
{
  WfShell *shell;
  char *path;       /* Where Save writes; NULL until there is a file. */
  WfSource *source; /* The source of the kernels that were saved in that file. */

  WfIntent *intent;            /* The one that waits for the user's answer, or NULL. */
  GtkWindow *question;         /* A weak pointer. */
  char *late_path, *late_then; /* A save that waits for what is running to stop. */
};

typedef struct
{
  WfJob job;
  WfSaveActions *saving;
  char *path, *then;
  WfSource *source;
  GBytes *bytes;
  gboolean is_private;
  WfRevision revision;
} Save;

/* Either may be NULL. */
static void
remember (WfSaveActions *self, const char *path, WfSource *source)
{
  g_free (self->path);
  g_clear_pointer (&self->source, wf_source_unref);
  self->path = g_strdup (path);
  self->source = source != NULL ? wf_source_ref (source) : NULL;
}

static void
free_intent (WfIntent *intent)
{
  if (intent->clear != NULL)
    intent->clear (intent);
  g_free (intent);
}

static WfWork
get_discarded (const WfSaveActions *self, const char *then)
{
  if (g_str_equal (then, THEN_CLOSE))
    return WF_WORK_ALL;
  return g_str_equal (then, THEN_INTENT) && self->intent != NULL ? self->intent->discards
                                                                 : WF_WORK_NONE;
}

static void
proceed (WfSaveActions *self, const char *then)
{
  if (g_str_equal (then, THEN_CLOSE))
    gtk_widget_activate_action (GTK_WIDGET (self->shell->window), "win.finish", NULL);
  else if (g_str_equal (then, THEN_INTENT) && self->intent != NULL)
    {
      WfIntent *intent = g_steal_pointer (&self->intent);

      intent->take (intent);
      free_intent (intent);
    }
}

static void
drop_question (WfSaveActions *self)
{
  GtkWindow *question = self->question;

  g_clear_weak_pointer (&self->question);
  if (question != NULL)
    gtk_window_destroy (question);
}

static void
proceed_or_ask (WfSaveActions *self, const char *then)
{
  GtkWindow *question;

  if (!g_str_equal (then, THEN_NOTHING))
    drop_question (self);
  question = wf_unsaved_ask (self->shell, get_discarded (self, then), then);
  if (question != NULL)
    g_set_weak_pointer (&self->question, question);
  else
    proceed (self, then);
}

static gboolean
run_save (WfJob *job, GError **error)
{
  const Save *save = (const Save *)job;
  gsize length;
  const char *bytes = g_bytes_get_data (save->bytes, &length);

  return save->is_private ? wf_output_save_private (save->path, bytes, length, error)
                          : wf_output_save (save->path, bytes, length, NULL, error);
}

static void
finish_save (WfJob *job, const GError *error)
{
  const Save *save = (const Save *)job;
  WfSaveActions *self = save->saving;

  /* After a failure, the next Save asks for another place. */
  remember (self, error == NULL ? save->path : NULL, save->source);
  if (wf_shell_report_saving (self->shell, save->path, error))
    {
      wf_shell_add_recent (self->shell, save->path);
      wf_document_mark_saved (self->shell->document, save->revision);
      proceed_or_ask (self, save->then);
    }
}

static void
clear_save (WfJob *job)
{
  Save *save = (Save *)job;

  g_clear_pointer (&save->source, wf_source_unref);
  g_free (save->path);
  g_free (save->then);
  g_bytes_unref (save->bytes);
}

static void
start_save (WfSaveActions *self, const char *path, const char *then)
{
  static const WfJobKind kind = { run_save, finish_save, clear_save, .must_finish = TRUE };
  const WfDocument *document = self->shell->document;
  WfSource *source = wf_document_get_source (document);
  const WfProgram *program = wf_document_get_program (document);
  Save *save = g_new0 (Save, 1);

  save->source = source != NULL ? wf_source_ref (source) : NULL;
  save->saving = self;
  save->path = g_strdup (path);
  save->then = g_strdup (then);
  save->bytes = wf_workspace_serialize (document);
  save->is_private = program != NULL && wf_program_may_hold_secrets (program);
  save->revision = wf_document_get_revision (document, WF_WORK_ALL);
  wf_job_bar_run (self->shell->jobs, &kind, &save->job, "Saving the workspace");
}

static void
drop_late_save (WfSaveActions *self)
{
  g_clear_pointer (&self->late_path, g_free);
  g_clear_pointer (&self->late_then, g_free);
}

static void
try_late_save (WfSaveActions *self)
{
  if (self->late_path != NULL
      && !wf_unsaved_is_pending (self->shell, get_discarded (self, self->late_then)))
    {
      start_save (self, self->late_path, self->late_then);
      drop_late_save (self);
    }
}

/* What is about to be stopped is stopped first, so that the workspace has all that it measured. */
static void
save_to (WfSaveActions *self, const char *path, const char *then)
{
  if (!wf_shell_protect_inputs (self->shell, path, WF_EXPORT_WORKSPACE, WF_FORMAT_JSON))
    return;
  drop_late_save (self);
  self->late_path = g_strdup (path);
  self->late_then = g_strdup (then);
  wf_unsaved_stop (self->shell, get_discarded (self, then));
  try_late_save (self);
}

static void
choose_path (const WfSaveActions *self, const char *then)
{
  wf_dialog_save (self->shell->window, "Save Workspace", "workspace" WF_WORKSPACE_EXTENSION,
                  "win.save-to", then);
}

static void
on_save (WfSaveActions *self, GVariant *then)
{
  /* If other inputs have been loaded since, this is a different workspace, so Save asks for a path
   * instead of replacing the file. */
  if (self->path != NULL
      && wf_source_continues (wf_document_get_source (self->shell->document), self->source))
    save_to (self, self->path, g_variant_get_string (then, NULL));
  else
    choose_path (self, g_variant_get_string (then, NULL));
}

static void
on_save_as (WfSaveActions *self)
{
  choose_path (self, THEN_NOTHING);
}

static void
on_save_to (WfSaveActions *self, GVariant *parameter)
{
  const char *then, *path;

  g_variant_get (parameter, "(&s^&ay)", &then, &path);
  save_to (self, path, then);
}

static void
on_discard (WfSaveActions *self, GVariant *then)
{
  drop_late_save (self);
  wf_unsaved_drop (self->shell, get_discarded (self, g_variant_get_string (then, NULL)));
  proceed (self, g_variant_get_string (then, NULL));
}

WfSaveActions *
wf_save_actions_new (WfShell *shell)
{
  static const WfAction actions[] = {
    { "save", G_CALLBACK (on_save), "s" },
    { "save-as", G_CALLBACK (on_save_as) },
    { "save-to", G_CALLBACK (on_save_to), "(say)" },
    { "discard", G_CALLBACK (on_discard), "s" },
    { NULL },
  };
  WfSaveActions *self = g_new0 (WfSaveActions, 1);

  self->shell = shell;
  wf_shell_add_actions (shell, actions, self);
  g_signal_connect_swapped (shell->runner, "changed", G_CALLBACK (try_late_save), self);
  g_signal_connect_swapped (shell->validator, "changed", G_CALLBACK (try_late_save), self);
  g_signal_connect_swapped (shell->document, "notify::report", G_CALLBACK (try_late_save), self);
  return self;
}

void
wf_save_actions_free (WfSaveActions *self)
{
  g_signal_handlers_disconnect_by_data (self->shell->runner, self);
  g_signal_handlers_disconnect_by_data (self->shell->validator, self);
  g_signal_handlers_disconnect_by_data (self->shell->document, self);
  g_clear_weak_pointer (&self->question);
  g_clear_pointer (&self->intent, free_intent);
  drop_late_save (self);
  remember (self, NULL, NULL);
  g_free (self);
}

void
wf_save_actions_ask (WfSaveActions *self, WfIntent *intent)
{
  g_clear_pointer (&self->intent, free_intent);
  self->intent = intent;
  proceed_or_ask (self, THEN_INTENT);
}

void
wf_save_actions_open (WfSaveActions *self, WfWorkspace *workspace, const char *path)
{
  remember (self, path, workspace->source);
  wf_workspace_restore (workspace, self->shell->document);
}

void
wf_save_actions_close (WfSaveActions *self)
{
  proceed_or_ask (self, THEN_CLOSE);
}
