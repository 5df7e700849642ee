#include "shell/wf-unsaved.h"

#include "shell/wf-dialogs.h"

static gboolean
is_running (const WfShell *shell, WfWork discarded)
{
  return (discarded & WF_WORK_RUN) && wf_program_job_get (shell->runner)->child.is_busy;
}

/* Opening one kind of results leaves a validation running. */
static gboolean
is_validating (const WfShell *shell, WfWork discarded)
{
  return (discarded & WF_WORK_RESULTS) == WF_WORK_RESULTS
         && wf_device_job_get (shell->validator)->live != NULL;
}

static gboolean
has_unsaved_tunings (const WfShell *shell)
{
  return (wf_document_get_unsaved (shell->document) & WF_WORK_RUN)
         && (wf_document_get_evaluation (shell->document)->gain.n_tunings > 0
             || wf_document_get_patch (shell->document) != NULL);
}

/* "a", "a and b", "a, b and c". */
static char *
dup_list (const char *const *items, guint n_items)
{
  GString *text = g_string_new (items[0]);

  for (guint i = 1; i < n_items; i++)
    g_string_append_printf (text, "%s%s", i + 1 < n_items ? ", " : " and ", items[i]);
  return g_string_free (text, FALSE);
}

GtkWindow *
wf_unsaved_ask (const WfShell *shell, WfWork discarded, const char *then)
{
  const WfWork lost = wf_document_get_unsaved (shell->document) & discarded;
  const gboolean runs = is_running (shell, discarded), validates = is_validating (shell, discarded);
  const gboolean tunes = runs && wf_program_job_get (shell->runner)->task != WF_TASK_TRACE;
  const gboolean has_tunings = tunes || has_unsaved_tunings (shell);
  g_autofree char *what_ifs
      = g_strconcat ("the what-ifs on ",
                     WF_PLURAL (wf_document_get_what_ifs (shell->document)->len, "kernel"), NULL);
  g_autofree char *list = NULL, *body = NULL;
  const char *heading = NULL, *activity = NULL, *items[3];
  guint n_items = 0;

  if (runs || (lost & WF_WORK_RUN))
    {
      items[n_items++] = has_tunings ? "the tuning" : "the trace";
      heading = has_tunings ? "Save the Tuning?" : "Save the Trace?";
    }
  if (validates || (lost & WF_WORK_RESULTS))
    {
      items[n_items++] = "the validation results";
      heading = "Save the Validation?";
    }
  if (lost & WF_WORK_WHAT_IFS)
    {
      items[n_items++] = what_ifs;
      heading = "Save What-Ifs?";
    }
  if (n_items == 0)
    return NULL;

  if (runs || validates)
    activity = !runs ? "validation" : tunes ? "tuning" : "program";
  list = dup_list (items, n_items);
  body = activity != NULL
             ? g_strdup_printf ("The %s is still running, and will be stopped. Unless you "
                                "save a workspace, %s will be lost.",
                                activity, list)
             : g_strdup_printf ("Unless you save a workspace, %s will be lost.", list);
  return wf_dialog_ask_to_save (shell->window, n_items > 1 ? "Save Your Work?" : heading, body,
                                then);
}

void
wf_unsaved_stop (const WfShell *shell, WfWork discarded)
{
  if (is_running (shell, discarded))
    wf_runner_stop (shell->runner);
  if (is_validating (shell, discarded))
    wf_runner_stop (shell->validator);
}

void
wf_unsaved_drop (const WfShell *shell, WfWork discarded)
{
  if (is_running (shell, discarded))
    wf_runner_forget (shell->runner);
  if (is_validating (shell, discarded))
    wf_runner_forget (shell->validator);
}

gboolean
wf_unsaved_is_pending (const WfShell *shell, WfWork discarded)
{
  return is_running (shell, discarded) || is_validating (shell, discarded)
         || ((discarded & WF_WORK_RUN) && !wf_document_is_settled (shell->document));
}
