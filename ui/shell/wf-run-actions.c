#include "shell/wf-run-actions.h"

#include "document/wf-project-folder.h"
#include "jobs/wf-run-bar.h"
#include "shell/wf-run-window.h"
#include "shell/wf-save-actions.h"

typedef struct
{
  WfIntent intent;
  WfShell *shell;
  WfProgram *program;
  WfTask task;
} Start;

/* The program that the user ran last, or else the one that a workspace names; or NULL. */
static WfProgram *
find_program (const WfShell *shell)
{
  WfProgram *last = wf_program_job_get (shell->runner)->program;

  return last != NULL ? last : wf_document_get_program (shell->document);
}

static void
ask (const WfShell *shell, const WfProgram *program, WfTask task)
{
  g_autoptr (WfProgram) guess = wf_source_guess_program (wf_document_get_source (shell->document));

  /* A project gets the program that last ran in its folder. */
  if (guess != NULL)
    {
      program = guess;
      for (guint i = shell->settings->programs->len; i-- > 0;)
        if (g_str_equal (
                ((const WfProgram *)shell->settings->programs->pdata[i])->parts[WF_PROGRAM_FOLDER],
                guess->parts[WF_PROGRAM_FOLDER]))
          program = shell->settings->programs->pdata[i];
    }
  gtk_window_present (wf_run_window_new (shell->window, shell->settings, program, task));
}

static gboolean
is_shown (const WfShell *shell, const WfProgram *program)
{
  return wf_program_matches (wf_document_get_program (shell->document), program);
}

static void
take_start (WfIntent *intent)
{
  const Start *self = (const Start *)intent;
  WfShell *shell = self->shell;

  if (self->task != WF_TASK_TRACE || !is_shown (shell, self->program))
    adw_view_stack_set_visible_child_name (shell->pages,
                                           self->task != WF_TASK_TRACE ? "tune" : "kernels");
  wf_banner_hide (shell->banner);
  wf_settings_add_program (shell->settings, self->program);
  wf_program_job_start (shell->runner, self->program, self->task);
}

static void
clear_start (WfIntent *intent)
{
  wf_program_unref (((Start *)intent)->program);
}

/* Another run of the program on show is compared with the last one and inherits its tunings, so
 * that loses nothing. But a patch that was found by building is replaced by the next tuning. */
static gboolean
loses_run (const WfShell *shell, const WfProgram *program, WfTask task)
{
  const WfOfferedPatch *offer = wf_document_get_patch (shell->document);

  return wf_program_job_get (shell->runner)->child.is_busy || !is_shown (shell, program)
         || (task != WF_TASK_TRACE && offer != NULL && offer->tuning->n_builds > 0
             && offer->tuning->patch->files->len > 0);
}

static void
start (WfShell *shell, WfProgram *program, WfTask task)
{
  const WfWork discards = loses_run (shell, program, task) ? WF_WORK_RUN : WF_WORK_NONE;
  Start *self = g_new (Start, 1);

  *self = (Start){ { discards, take_start, clear_start }, shell, wf_program_ref (program), task };
  wf_save_actions_ask (shell->saving, &self->intent);
}

/* Runs the last program again. A workspace may be untrusted, so its program is first shown in the
 * dialog for confirmation. Tuning also asks first, unless the shown kernels come from the last
 * run. */
static void
repeat (WfShell *shell, WfTask task)
{
  const WfSource *run = wf_program_job_get (shell->runner)->child.source;
  WfProgram *shown = wf_document_get_program (shell->document);

  if (run != NULL && (run == wf_document_get_source (shell->document) || task == WF_TASK_TRACE))
    start (shell, find_program (shell), task);
  else
    ask (shell, shown != NULL ? shown : find_program (shell), task);
}

static void
on_run (const WfShell *shell)
{
  ask (shell, find_program (shell), WF_TASK_TRACE);
}

static void
on_tune_options (const WfShell *shell)
{
  ask (shell, find_program (shell),
       wf_document_get_row (shell->document)->launch->build.name != NULL ? WF_TASK_TUNE_CURRENT
                                                                         : WF_TASK_TUNE_HOTTEST);
}

static void
on_start (WfShell *shell, GVariant *parameter)
{
  g_autofree const char **parts = NULL;
  g_autoptr (WfProgram) program = NULL;
  guint task;

  g_variant_get (parameter, "(u^a&s)", &task, &parts);
  g_return_if_fail (task < WF_N_TASKS && g_strv_length ((GStrv)parts) == WF_N_PROGRAM_PARTS);

  program = wf_program_new (parts);
  start (shell, program, task);
}

static void
on_run_again (WfShell *shell)
{
  repeat (shell, WF_TASK_TRACE);
}

static void
on_tune (WfShell *shell)
{
  repeat (shell, WF_TASK_TUNE_CURRENT);
}

static void
on_tune_hottest (WfShell *shell)
{
  repeat (shell, WF_TASK_TUNE_HOTTEST);
}

static void
on_stop (const WfShell *shell)
{
  wf_runner_stop (shell->runner);
}

static void
on_output (const WfShell *shell)
{
  if (wf_program_job_get (shell->runner)->child.source != NULL)
    wf_run_bar_toggle_output (WF_RUN_BAR (adw_bin_get_child (shell->run_bar)));
}

/* The run bar is created only when there is a program, which keeps startup fast. */
static void
update (WfShell *shell)
{
  const gboolean is_busy = wf_program_job_get (shell->runner)->child.is_busy;

  if (adw_bin_get_child (shell->run_bar) == NULL && find_program (shell) != NULL)
    adw_bin_set_child (shell->run_bar, GTK_WIDGET (wf_run_bar_new (shell->runner)));
  wf_shell_enable_action (shell, "stop", is_busy);
  wf_shell_enable_action (shell, "run-again", !is_busy);
  wf_shell_enable_action (shell, "tune-hottest", !is_busy);
  wf_shell_enable_action (shell, "tune-options", !is_busy);
  wf_shell_enable_action (
      shell, "tune", !is_busy && wf_document_get_row (shell->document)->launch->build.name != NULL);
}

void
wf_run_actions_add (WfShell *shell)
{
  static const WfAction actions[] = {
    { "run", G_CALLBACK (on_run) },
    { "start", G_CALLBACK (on_start), "(uas)" },
    { "run-again", G_CALLBACK (on_run_again) },
    { "tune", G_CALLBACK (on_tune) },
    { "tune-hottest", G_CALLBACK (on_tune_hottest) },
    { "tune-options", G_CALLBACK (on_tune_options) },
    { "stop", G_CALLBACK (on_stop) },
    { "output", G_CALLBACK (on_output) },
    { NULL },
  };

  wf_shell_add_actions (shell, actions, shell);
  g_signal_connect_swapped (shell->runner, "changed", G_CALLBACK (update), shell);
  g_signal_connect_swapped (shell->document, "notify::current", G_CALLBACK (update), shell);
  update (shell);
}
