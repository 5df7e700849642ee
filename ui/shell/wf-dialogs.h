#pragma once

#include <adwaita.h>

/* All dialogs are in this file, because newer GTK and libadwaita replace their APIs. Each replies
 * by activating an action of its parent window, and does nothing if it is dismissed. The name of
 * the action must be a static string. */

/* Activates @action with the chosen paths ("aay"). */
void wf_dialog_open (GtkWindow *parent, const char *title, const char *action);

/* The same for one file, or one folder. */
void wf_dialog_choose (GtkWindow *parent, const char *title, gboolean is_folder,
                       const char *action);

/* Activates @action with @detail and the chosen path ("(say)"). */
void wf_dialog_save (GtkWindow *parent, const char *title, const char *suggested_name,
                     const char *action, const char *detail);

/* Activates "win.save" or "win.discard" with @detail ("s"). Returns the dialog. */
GtkWindow *wf_dialog_ask_to_save (GtkWindow *parent, const char *heading, const char *body,
                                  const char *detail);

/* Activates @action with the edited @text ("s"). */
void wf_dialog_ask_for_text (GtkWindow *parent, const char *heading, const char *body,
                             const char *text, const char *action);

/* Activates @action with the choice ("s"), which starts as @current, even if that is not listed. */
void wf_dialog_ask_for_choice (GtkWindow *parent, const char *heading, const char *body,
                               const char *const *choices, const char *current, const char *action);

void wf_dialog_about (GtkWindow *parent);
