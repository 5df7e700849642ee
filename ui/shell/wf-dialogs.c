#include "shell/wf-dialogs.h"

#include "widgets/wf-widget.h"

/* Keeps a copy of @detail, which may be NULL, for the handler. @action must be static. */
static void
connect_response (GObject *dialog, GCallback on_response, const char *action, const char *detail)
{
  g_object_set_data_full (dialog, "detail", g_strdup (detail), g_free);
  g_signal_connect (dialog, "response", on_response, (gpointer)action);
}

static GStrv
dup_chosen_paths (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) != NULL)
        g_strv_builder_add (paths, g_file_peek_path (file));
    }
  return g_strv_builder_end (paths);
}

static void
on_chosen (GtkNativeDialog *dialog, int response, const char *action)
{
  GtkWidget *parent = GTK_WIDGET (gtk_native_dialog_get_transient_for (dialog));
  const char *detail = g_object_get_data (G_OBJECT (dialog), "detail");
  g_auto (GStrv) paths
      = response == GTK_RESPONSE_ACCEPT ? dup_chosen_paths (GTK_FILE_CHOOSER (dialog)) : NULL;

  if (parent != NULL && paths != NULL && paths[0] != NULL)
    gtk_widget_activate_action_variant (parent, action,
                                        detail != NULL ? g_variant_new ("(s^ay)", detail, paths[0])
                                                       : g_variant_new ("^aay", paths));
  g_object_unref (dialog);
}

static void
show_chooser (GtkFileChooserNative *chooser, const char *action, const char *detail)
{
  connect_response (G_OBJECT (chooser), G_CALLBACK (on_chosen), action, detail);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
wf_dialog_open (GtkWindow *parent, const char *title, const char *action)
{
  GtkFileChooserNative *chooser
      = gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  show_chooser (chooser, action, NULL);
}

void
wf_dialog_choose (GtkWindow *parent, const char *title, gboolean is_folder, const char *action)
{
  show_chooser (gtk_file_chooser_native_new (title, parent,
                                             is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                       : GTK_FILE_CHOOSER_ACTION_OPEN,
                                             NULL, NULL),
                action, NULL);
}

void
wf_dialog_save (GtkWindow *parent, const char *title, const char *suggested_name,
                const char *action, const char *detail)
{
  GtkFileChooserNative *chooser
      = gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), suggested_name);
  show_chooser (chooser, action, detail);
}

/* What was typed or chosen, if the dialog has a place for that; otherwise its detail. */
static const char *
get_reply (AdwMessageDialog *dialog)
{
  GtkWidget *control = adw_message_dialog_get_extra_child (dialog);

  if (GTK_IS_DROP_DOWN (control))
    return gtk_string_object_get_string (gtk_drop_down_get_selected_item (GTK_DROP_DOWN (control)));
  return control != NULL ? gtk_editable_get_text (GTK_EDITABLE (control))
                         : g_object_get_data (G_OBJECT (dialog), "detail");
}

static void
on_responded (AdwMessageDialog *dialog, const char *response, const char *action)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (dialog)));

  /* The action may close the parent, and GTK would still use it when the dialog is freed. */
  gtk_window_set_transient_for (GTK_WINDOW (dialog), NULL);
  if (parent != NULL && !g_str_equal (response, "cancel"))
    gtk_widget_activate_action (parent, g_str_equal (response, "accept") ? action : "win.discard",
                                "s", get_reply (dialog));
}

static AdwMessageDialog *
new_question (GtkWindow *parent, const char *heading, const char *body)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, body));

  adw_message_dialog_add_response (dialog, "cancel", "_Cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  return dialog;
}

static void
show_question (AdwMessageDialog *dialog, const char *accept_label)
{
  adw_message_dialog_add_response (dialog, "accept", accept_label);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  gtk_window_present (GTK_WINDOW (dialog));
}

GtkWindow *
wf_dialog_ask_to_save (GtkWindow *parent, const char *heading, const char *body, const char *detail)
{
  AdwMessageDialog *dialog = new_question (parent, heading, body);

  adw_message_dialog_add_response (dialog, "discard", "_Discard");
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  connect_response (G_OBJECT (dialog), G_CALLBACK (on_responded), "win.save", detail);
  show_question (dialog, "_Save");
  return GTK_WINDOW (dialog);
}

static void
ask_with (GtkWindow *parent, const char *heading, const char *body, GtkWidget *control,
          const char *action)
{
  AdwMessageDialog *dialog = new_question (parent, heading, body);

  wf_widget_set_name (control, heading);
  adw_message_dialog_set_extra_child (dialog, control);
  connect_response (G_OBJECT (dialog), G_CALLBACK (on_responded), action, NULL);
  show_question (dialog, "_Apply");
  gtk_widget_grab_focus (control);
}

void
wf_dialog_ask_for_text (GtkWindow *parent, const char *heading, const char *body, const char *text,
                        const char *action)
{
  ask_with (parent, heading, body,
            g_object_new (GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL), action);
}

void
wf_dialog_ask_for_choice (GtkWindow *parent, const char *heading, const char *body,
                          const char *const *choices, const char *current, const char *action)
{
  GtkStringList *list = gtk_string_list_new (choices);
  GtkWidget *drop_down = gtk_drop_down_new (G_LIST_MODEL (list), NULL);
  guint position = 0;

  while (choices[position] != NULL && g_ascii_strcasecmp (choices[position], current) != 0)
    position++;
  if (choices[position] == NULL)
    gtk_string_list_append (list, current);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (drop_down), position);
  ask_with (parent, heading, body, drop_down, action);
}

void
wf_dialog_about (GtkWindow *parent)
{
  adw_show_about_window (parent, "application-name", "Warpfit", "application-icon", WF_APP_ID,
                         "version", WF_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                         "Which block size to launch, what holds a CUDA kernel’s occupancy down, "
                         "and what to change.",
                         NULL);
}
