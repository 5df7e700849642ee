#include "widgets/wf-widget.h"

void
wf_label_set (GtkLabel *label, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);

  if (!g_str_equal (gtk_label_get_text (label), valid))
    gtk_label_set_text (label, valid);
}

void
wf_label_printf (GtkLabel *label, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  wf_label_set (label, text);
}

void
wf_label_show (GtkLabel *label, const char *text)
{
  wf_label_set (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
}

void
wf_widget_set_class (GtkWidget *widget, const char *css_class, gboolean on)
{
  if (on != gtk_widget_has_css_class (widget, css_class))
    (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, css_class);
}

void
wf_widget_set_tooltip (GtkWidget *widget, const char *text)
{
  if (g_strcmp0 (gtk_widget_get_tooltip_text (widget), text) != 0)
    gtk_widget_set_tooltip_text (widget, text);
}

void
wf_widget_set_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

int
wf_widget_measure_line (GtkWidget *widget)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0");
  int height;

  pango_layout_get_pixel_size (layout, NULL, &height);
  return height;
}

void
wf_bin_show_code (AdwBin *bin, GtkTextView *view, const char *name)
{
  g_object_set (view, "editable", FALSE, "monospace", TRUE, "accepts-tab", FALSE, "left-margin", 8,
                "top-margin", 6, "bottom-margin", 6, NULL);
  wf_widget_set_name (GTK_WIDGET (view), name);
  adw_bin_set_child (bin, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
}

void
wf_string_list_set (GtkStringList *list, const GPtrArray *texts)
{
  guint kept = 0;

  while (kept < texts->len
         && g_strcmp0 (gtk_string_list_get_string (list, kept), texts->pdata[kept]) == 0)
    kept++;
  gtk_string_list_splice (list, kept, g_list_model_get_n_items (G_LIST_MODEL (list)) - kept,
                          (const char *const *)texts->pdata + kept);
}

static void
create_menu (GtkMenuButton *button, gpointer menu)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_menu_model (button, menu);
}

void
wf_menu_button_set_menu (GtkMenuButton *button, GMenuModel *menu)
{
  gtk_menu_button_set_create_popup_func (button, create_menu, g_object_ref (menu), g_object_unref);
}

void
wf_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static GtkWidget *
get_next (GtkBox *box, GtkWidget *previous)
{
  return previous != NULL ? gtk_widget_get_next_sibling (previous)
                          : gtk_widget_get_first_child (GTK_WIDGET (box));
}

GtkWidget *
wf_box_get_next_row (GtkBox *box, GtkWidget *previous, GType type)
{
  GtkWidget *row = get_next (box, previous);

  if (row == NULL)
    {
      row = g_object_new (type, NULL);
      gtk_box_append (box, row);
    }
  gtk_widget_set_visible (row, TRUE);
  return row;
}

void
wf_box_hide_rest (GtkBox *box, GtkWidget *last)
{
  for (GtkWidget *row = get_next (box, last); row != NULL; row = get_next (box, row))
    gtk_widget_set_visible (row, FALSE);
}

GdkRGBA
wf_widget_get_color (GtkWidget *widget, const char *name)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA color;

  if (name == NULL || !gtk_style_context_lookup_color (style, name, &color))
    gtk_style_context_get_color (style, &color);
  return color;
}

GtkWidget *
wf_widget_find_node (GtkWidget *widget, const char *css_name)
{
  GtkWidget *found = g_str_equal (gtk_widget_get_css_name (widget), css_name) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); found == NULL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    found = wf_widget_find_node (child, css_name);
  return found;
}

/* GTK has no property for a title's alignment. It documents a title as a child of "header", but not
 * what is inside, so whatever is there is aligned. */
void
wf_column_view_align_last_title (GtkColumnView *view)
{
  GtkWidget *title = gtk_widget_get_last_child (wf_widget_find_node (GTK_WIDGET (view), "header"));

  for (GtkWidget *part = gtk_widget_get_first_child (title); part != NULL;
       part = gtk_widget_get_next_sibling (part))
    gtk_widget_set_halign (part, GTK_ALIGN_END);
}
