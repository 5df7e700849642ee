/* A window to drag a file out of, as from a file manager. */

#include <gtk/gtk.h>

static void
show_source (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (G_TYPE_FILE, file);
  GtkDragSource *source = gtk_drag_source_new ();
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "title", "Drag source", "decorated", FALSE,
                                    "default-width", 100, "default-height", 100, NULL);

  gtk_drag_source_set_content (source, content);
  gtk_widget_add_controller (window, GTK_EVENT_CONTROLLER (source));
  gtk_window_present (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  g_return_val_if_fail (argc == 2, 2);

  gtk_init ();
  show_source (argv[1]);
  while (g_list_model_get_n_items (gtk_window_get_toplevels ()) > 0)
    g_main_context_iteration (NULL, TRUE);
  return 0;
}
