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
on_copy_text (GSimpleAction *action, GVariant *text, gpointer data)
{
  WfShell *shell = data;

  copy (shell, g_variant_get_string (text, NULL));
}

static void
on_copy_name (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  copy (shell, wf_launch_get_title (wf_document_get_row (shell->document)->launch));
}

static void
on_reset (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  wf_document_reset (shell->document, wf_fields_with_role (WF_ROLES_FIGURES));
}

static void
on_warnings (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  if (wf_document_get_source (shell->document) != NULL)
    gtk_window_present (wf_warnings_window_new (shell->window, shell->document));
}

static void
on_shortcuts (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  wf_shortcuts_show (shell->window);
}

static void
on_about (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  wf_dialog_about (shell->window);
}

static void
on_close (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfShell *shell = data;

  gtk_window_close (shell->window);
}

void
wf_view_actions_add (WfShell *shell)
{
  static const GActionEntry actions[] = {
    { "copy-text", on_copy_text, "s" },
    { "copy-name", on_copy_name },
    { "reset", on_reset },
    { "warnings", on_warnings },
    { "shortcuts", on_shortcuts },
    { "about", on_about },
    { "close", on_close },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (shell->window), actions, G_N_ELEMENTS (actions),
                                   shell);
  wf_shell_add_property_action (shell, "show-warps", G_OBJECT (shell->document), "shows-warps");
  wf_shell_add_property_action (shell, "opt-in", G_OBJECT (shell->document), "opt-in");
  wf_shortcuts_install (gtk_window_get_application (shell->window));
}
