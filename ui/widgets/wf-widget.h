#pragma once

#include <adwaita.h>

#define WF_RESOURCE(path) "/io/github/warpfit/Warpfit/" path

/* These setters do nothing if the widget already has the value, which avoids a new layout. */

/* The text is never parsed as markup. */
void wf_label_set (GtkLabel *label, const char *text);
void wf_label_printf (GtkLabel *label, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same, and hides the label if @text is NULL or empty. */
void wf_label_show (GtkLabel *label, const char *text);

void wf_widget_set_class (GtkWidget *widget, const char *css_class, gboolean on);

/* Plain text, or NULL for none. */
void wf_widget_set_tooltip (GtkWidget *widget, const char *text);

/* Sets the accessible name, which a screen reader announces. */
void wf_widget_set_name (GtkWidget *widget, const char *name);

/* The height of one line of its text, in pixels. */
int wf_widget_measure_line (GtkWidget *widget);

/* Puts @view in @bin as read-only code that scrolls, with an accessible @name. */
void wf_bin_show_code (AdwBin *bin, GtkTextView *view, const char *name);

/* @texts must be null-terminated. */
void wf_string_list_set (GtkStringList *list, const GPtrArray *texts);

/* Builds the menu when it is first opened, which keeps the start quick. */
void wf_menu_button_set_menu (GtkMenuButton *button, GMenuModel *menu);

void wf_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target);

/* The row after @previous in @box, or the first if that is NULL. Where there is none yet, it adds
 * one of @type. Reusing rows is what keeps a slider smooth. */
GtkWidget *wf_box_get_next_row (GtkBox *box, GtkWidget *previous, GType type);

/* Hides the rows after @last, or all of them if that is NULL. */
void wf_box_hide_rest (GtkBox *box, GtkWidget *last);

/* The style sheet's colour called @name, or the colour of @widget's text if @name is NULL. */
GdkRGBA wf_widget_get_color (GtkWidget *widget, const char *name);

/* @widget or its first descendant with that CSS name, or NULL. Look only for the nodes that GTK
 * documents for a widget. */
GtkWidget *wf_widget_find_node (GtkWidget *widget, const char *css_name);

/* Puts the title of the last column of @view on the right, over its numbers. */
void wf_column_view_align_last_title (GtkColumnView *view);
