#include "shell/wf-input-target.h"

#include "kernel/wf-launch-target.h"

#define ACTION "compare-on-target"

/* The names of architectures and GPUs are interned, so each is tried once. */
static gboolean
has_code_for (const WfDocument *document, const WfLaunchList *launches, const WfArch *arch)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  WF_FOREACH_LAUNCH (launch, launches)
    if (g_hash_table_add (
            seen, (gpointer)(launch->build.arch != NULL ? launch->build.arch : launch->config.gpu))
        && wf_launch_get_fit (launch, wf_document_get_catalog (document), arch) == WF_FIT_RUNS)
      return TRUE;
  return FALSE;
}

/* Whether the user has put the kernel on show on a GPU that it was not built for, and @launches are
 * another build of it. */
static gboolean
is_comparing (const WfDocument *document, const WfLaunchList *launches)
{
  const WfRow *row = wf_document_get_row (document);

  if (wf_document_get_source (document) == NULL || row->fit == WF_FIT_RUNS)
    return FALSE;
  WF_FOREACH_LAUNCH (launch, launches)
    if (g_strcmp0 (launch->build.name, row->launch->build.name) == 0)
      return TRUE;
  return FALSE;
}

static void
offer_comparison (const WfShell *shell, WfTarget target)
{
  g_autofree char *name
      = wf_text_dup_line (target.gpu != NULL ? target.gpu : target.arch->name, 32);
  g_autofree char *text = g_strdup_printf (
      "These kernels were not built for %s, so they are shown as compiled.", name);
  g_autofree char *label = g_strconcat ("Compare on ", target.arch->name, NULL);

  wf_banner_show (shell->banner, text, label, "win." ACTION);
}

void
wf_shell_follow_input (WfShell *shell, const WfLaunchList *launches, gboolean is_new)
{
  WfDocument *document = shell->document;
  const WfTarget chosen = wf_document_get_chosen_target (document);
  const WfTarget device = wf_launch_list_get_device (launches);
  const gboolean was_traced = wf_launch_was_traced (wf_launch_list_get (launches, 0));
  const gboolean is_asked_for = shell->keeps_target;

  if (device.arch != NULL || (was_traced && !is_asked_for))
    {
      if (is_new)
        wf_document_follow_input (document, device);
    }
  else if (chosen.arch == NULL || is_asked_for || has_code_for (document, launches, chosen.arch))
    wf_document_follow_input (document, chosen);
  else if (!is_comparing (document, launches))
    {
      wf_document_follow_input (document, WF_NO_TARGET);
      if (is_new)
        offer_comparison (shell, chosen);
    }
  shell->keeps_target = FALSE;
}

static void
on_compare (const WfShell *shell)
{
  wf_banner_hide (shell->banner);
  wf_document_set_target (shell->document, wf_document_get_chosen_target (shell->document));
}

void
wf_input_target_add_actions (WfShell *shell)
{
  static const WfAction actions[] = { { ACTION, G_CALLBACK (on_compare) }, { NULL } };

  wf_shell_add_actions (shell, actions, shell);
}
