#include "shell/wf-view-actions.h"

#include "shell/wf-dialogs.h"
#include "shell/wf-shortcuts.h"
#include "shell/wf-warnings-window.h"

static void
copy (WfWindow *window, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)), valid);
  wf_window_toast (window, "Copied %s", valid);
}

static void
on_copy_text (GSimpleAction *action, GVariant *text, gpointer window)
{
  copy (window, g_variant_get_string (text, NULL));
}

static void
on_copy_name (GSimpleAction *action, GVariant *unused, gpointer window)
{
  copy (window,
        wf_kernel_get_title (wf_document_get_row (wf_window_get_document (window))->kernel));
}

static void
on_reset (GSimpleAction *action, GVariant *unused, gpointer window)
{
  wf_document_reset (wf_window_get_document (window), G_MAXUINT);
}

static void
on_show_warps (GSimpleAction *action, GVariant *state, gpointer window)
{
  wf_document_set_shows_warps (wf_window_get_document (window), g_variant_get_boolean (state));
}

static void
on_opt_in (GSimpleAction *action, GVariant *state, gpointer window)
{
  wf_document_set_opt_in (wf_window_get_document (window), g_variant_get_boolean (state));
}

static void
on_warnings (GSimpleAction *action, GVariant *unused, gpointer window)
{
  if (wf_document_get_source (wf_window_get_document (window)) != NULL)
    gtk_window_present (wf_warnings_window_new (window, wf_window_get_document (window)));
}

static void
on_shortcuts (GSimpleAction *action, GVariant *unused, gpointer window)
{
  wf_shortcuts_show (window);
}

static void
on_about (GSimpleAction *action, GVariant *unused, gpointer window)
{
  wf_dialog_about (window);
}

static void
on_close (GSimpleAction *action, GVariant *unused, gpointer window)
{
  gtk_window_close (window);
}

static void
set_state (WfWindow *window, const char *name, gboolean state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name)),
      g_variant_new_boolean (state));
}

static void
on_document_changed (WfWindow *window, const WfDocument *document)
{
  set_state (window, "show-warps", wf_document_get_shows_warps (document));
  set_state (window, "opt-in", wf_document_get_opt_in (document));
}

void
wf_view_actions_add (WfWindow *window)
{
  static const GActionEntry actions[] = {
    { "copy-text", on_copy_text, "s" },
    { "copy-name", on_copy_name },
    { "reset", on_reset },
    { "show-warps", .state = "false", .change_state = on_show_warps },
    { "opt-in", .state = "false", .change_state = on_opt_in },
    { "warnings", on_warnings },
    { "shortcuts", on_shortcuts },
    { "about", on_about },
    { "close", on_close },
  };
  WfDocument *document = wf_window_get_document (window);

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), window,
                           G_CONNECT_SWAPPED);
  on_document_changed (window, document);
  wf_shortcuts_install (gtk_window_get_application (GTK_WINDOW (window)));
}
