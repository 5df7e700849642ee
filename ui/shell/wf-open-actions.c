#include "shell/wf-open-actions.h"

#include "shell/wf-dialogs.h"
#include "shell/wf-source-loader.h"
#include "widgets/wf-widget.h"

#include <string.h>

struct WfOpenActions
{
  WfWindow *window;
  WfSettings *settings;
  WfSourceLoader *loader;
  GMenu *recent_menu;
  char *latest_in_menu;
  GStrv compiler_flags;
  GCancellable *closed;
};

static const WfSource *
get_source (const WfOpenActions *self)
{
  return wf_document_get_source (wf_window_get_document (self->window));
}

static gboolean
has_files (const WfOpenActions *self)
{
  const WfSource *source = get_source (self);

  return source != NULL && source->paths[0] != NULL
         && !g_strv_contains ((const char *const *)source->paths, "-");
}

static void
refuse (const WfOpenActions *self, const char *text)
{
  wf_banner_show (wf_window_get_banner (self->window), text, NULL, NULL);
}

static void
open_text (WfOpenActions *self, const char *title, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (WfSource) source = wf_source_new_for_text (title, bytes);

  wf_source_loader_load (self->loader, source);
}

static void
open_files (WfOpenActions *self, const GSList *files)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (; files != NULL; files = files->next)
    if (g_file_peek_path (files->data) != NULL)
      g_strv_builder_add (builder, g_file_peek_path (files->data));
  paths = g_strv_builder_end (builder);
  if (paths[0] != NULL)
    wf_open_actions_open (self, (const char *const *)paths);
  else
    refuse (self, "Only files on this machine can be opened.");
}

static gboolean
on_drop (WfOpenActions *self, const GValue *value)
{
  if (G_VALUE_HOLDS (value, GDK_TYPE_FILE_LIST))
    open_files (self, g_value_get_boxed (value));
  else if (g_value_get_string (value) != NULL)
    open_text (self, "Dropped text", g_value_get_string (value));
  return TRUE;
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer importer)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text
      = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, &error);

  if (text != NULL)
    open_text (importer, "Pasted text", text);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    refuse (importer, "The clipboard holds no text. Build with -Xptxas -v and copy the output.");
}

static void
on_paste (GSimpleAction *action, GVariant *unused, gpointer data)
{
  WfOpenActions *self = data;

  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (self->window)), self->closed,
                                 on_pasted, self);
}

static void
on_open (GSimpleAction *action, GVariant *unused, gpointer data)
{
  const WfOpenActions *self = data;

  wf_dialog_open (GTK_WINDOW (self->window), "Open", "win.open-paths");
}

static void
on_open_paths (GSimpleAction *action, GVariant *parameter, gpointer importer)
{
  g_autofree const char **paths = g_variant_get_bytestring_array (parameter, NULL);

  wf_open_actions_open (importer, paths);
}

static void
on_add (GSimpleAction *action, GVariant *unused, gpointer data)
{
  const WfOpenActions *self = data;

  wf_dialog_open (GTK_WINDOW (self->window), "Add Files", "win.add-paths");
}

static void
on_add_paths (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WfOpenActions *self = data;
  g_autofree const char **added = g_variant_get_bytestring_array (parameter, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  if (has_files (self))
    g_strv_builder_addv (builder, (const char **)get_source (self)->paths);
  g_strv_builder_addv (builder, added);
  paths = g_strv_builder_end (builder);
  wf_open_actions_open (self, (const char *const *)paths);
}

static void
on_reload (GSimpleAction *action, GVariant *unused, gpointer importer)
{
  if (has_files (importer))
    wf_open_actions_open (importer, (const char *const *)get_source (importer)->paths);
}

static void
on_example (GSimpleAction *action, GVariant *name, gpointer data)
{
  const WfOpenActions *self = data;
  g_autofree char *path
      = g_strconcat (WF_RESOURCE ("examples/"), g_variant_get_string (name, NULL), NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (WfSource) source = wf_source_new_for_text (g_variant_get_string (name, NULL), text);

  g_return_if_fail (text != NULL);

  wf_source_loader_load (self->loader, source);
}

static void
on_calculator (GSimpleAction *action, GVariant *unused, gpointer data)
{
  const WfOpenActions *self = data;

  wf_document_show_calculator (wf_window_get_document (self->window));
}

static void
on_edit_flags (GSimpleAction *action, GVariant *unused, gpointer data)
{
  const WfOpenActions *self = data;
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; self->compiler_flags != NULL && self->compiler_flags[i] != NULL; i++)
    {
      const char *flag = self->compiler_flags[i];
      g_autofree char *word
          = strpbrk (flag, " \t'\"\\#") != NULL ? g_shell_quote (flag) : g_strdup (flag);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", word);
    }
  wf_dialog_ask_for_text (GTK_WINDOW (self->window), "Compiler Flags",
                          "Used for .cu and .ptx files, such as -I include -DTILE=32.", text->str,
                          "win.set-flags");
}

static void
on_set_flags (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WfOpenActions *self = data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) flags = NULL;

  if (!g_shell_parse_argv (g_variant_get_string (parameter, NULL), NULL, &flags, &error)
      && !g_error_matches (error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    {
      wf_window_show_error (self->window, error);
      return;
    }
  wf_open_actions_set_compiler_flags (self, (const char *const *)flags);
  if (has_files (self) && wf_source_has_code (get_source (self)))
    on_reload (NULL, NULL, self);
}

static void
add_recent_item (GMenu *menu, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);
  g_autofree char *line = wf_text_dup_line (shown, 48);
  g_autoptr (GString) label = g_string_new (line);
  g_autoptr (GMenuItem) item = NULL;

  g_string_replace (label, "_", "__", 0); /* A single one would mark a mnemonic. */
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target_value (item, "win.open-paths",
                                           g_variant_new_bytestring_array (&path, 1));
  g_menu_append_item (menu, item);
}

static void
on_document_changed (WfOpenActions *self)
{
  const GPtrArray *recent = self->settings->recent;

  wf_window_enable_action (self->window, "reload", has_files (self));
  wf_window_enable_action (self->window, "add", has_files (self));
  if (recent->len == 0 || g_strcmp0 (recent->pdata[0], self->latest_in_menu) == 0)
    return;
  g_free (self->latest_in_menu);
  self->latest_in_menu = g_strdup (recent->pdata[0]);
  g_menu_remove_all (self->recent_menu);
  for (guint i = 0; i < recent->len; i++)
    add_recent_item (self->recent_menu, recent->pdata[i]);
}

WfOpenActions *
wf_open_actions_new (WfWindow *window, WfSaveActions *keeper, WfSettings *settings,
                     GMenu *recent_menu)
{
  static const GActionEntry actions[] = {
    { "paste", on_paste },
    { "open", on_open },
    { "open-paths", on_open_paths, "aay" },
    { "add", on_add },
    { "add-paths", on_add_paths, "aay" },
    { "reload", on_reload },
    { "example", on_example, "s" },
    { "calculator", on_calculator },
    { "edit-flags", on_edit_flags },
    { "set-flags", on_set_flags, "s" },
  };
  GType types[] = { GDK_TYPE_FILE_LIST, G_TYPE_STRING };
  GtkDropTarget *drop = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  WfOpenActions *self = g_new (WfOpenActions, 1);

  *self = (WfOpenActions){ window, settings, wf_source_loader_new (window, keeper, settings),
                           recent_menu, .closed = g_cancellable_new () };
  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), self);
  gtk_drop_target_set_gtypes (drop, types, G_N_ELEMENTS (types));
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (drop));
  g_signal_connect_swapped (wf_window_get_document (window), "changed",
                            G_CALLBACK (on_document_changed), self);
  on_document_changed (self);
  return self;
}

void
wf_open_actions_free (WfOpenActions *self)
{
  g_signal_handlers_disconnect_by_data (wf_window_get_document (self->window), self);
  g_cancellable_cancel (self->closed);
  g_object_unref (self->closed);
  wf_source_loader_free (self->loader);
  g_free (self->latest_in_menu);
  g_strfreev (self->compiler_flags);
  g_free (self);
}

void
wf_open_actions_set_compiler_flags (WfOpenActions *self, const char *const *flags)
{
  g_strfreev (self->compiler_flags);
  self->compiler_flags = g_strdupv ((GStrv)flags);
}

void
wf_open_actions_open (WfOpenActions *self, const char *const *paths)
{
  g_autoptr (WfSource) source = NULL;

  g_return_if_fail (paths[0] != NULL);

  source = wf_source_new_for_paths (paths, (const char *const *)self->compiler_flags);
  wf_source_loader_load (self->loader, source);
}
