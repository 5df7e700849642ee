#include "shell/wf-view-actions.h"

#include "shell/wf-dialogs.h"
#include "shell/wf-shortcuts.h"
#include "shell/wf-warnings-window.h"

#include <string.h>

static void
copy (WfShell *shell, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  const int n_lines = wf_text_count_lines (valid, strchr (valid, '\0')) + 1;

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (shell->window)), valid);
  wf_shell_toast (shell, "Copied %s", n_lines > 1 ? WF_PLURAL (n_lines, "line") : valid);
}

static void
on_copy_text (WfShell *shell, GVariant *text)
{
  copy (shell, g_variant_get_string (text, NULL));
}

static void
on_copy_name (WfShell *shell)
{
  copy (shell, wf_launch_get_title (wf_document_get_row (shell->document)->launch));
}

static void
on_reset (WfShell *shell)
{
  wf_document_reset (shell->document, wf_fields_with_role (WF_ROLES_FIGURES));
}

static void
on_warnings (WfShell *shell)
{
  if (wf_document_get_source (shell->document) != NULL)
    gtk_window_present (wf_warnings_window_new (shell->window, shell->document));
}

void
wf_view_actions_add (WfShell *shell)
{
  static const WfAction actions[] = {
    { "copy-text", G_CALLBACK (on_copy_text), "s" },
    { "copy-name", G_CALLBACK (on_copy_name) },
    { "reset", G_CALLBACK (on_reset) },
    { "warnings", G_CALLBACK (on_warnings) },
    { NULL },
  };
  static const WfAction window_actions[] = {
    { "shortcuts", G_CALLBACK (wf_shortcuts_show) },
    { "about", G_CALLBACK (wf_dialog_about) },
    { "close", G_CALLBACK (gtk_window_close) },
    { NULL },
  };

  wf_shell_add_actions (shell, actions, shell);
  wf_shell_add_actions (shell, window_actions, shell->window);
  wf_shell_add_property_action (shell, "show-warps", G_OBJECT (shell->document), "shows-warps");
  wf_shell_add_property_action (shell, "opt-in", G_OBJECT (shell->document), "opt-in");
  wf_shortcuts_install (gtk_window_get_application (shell->window));
}
