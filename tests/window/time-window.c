/* The real window with a stopwatch, for bench_window.py. It prints a line when its first frame is
 * on the screen. If it was given a file, it then prints the milliseconds of each slider step and
 * search keystroke: the change, the layout and the painting, but not the wait for the next frame.
 */

#include "shell/wf-application.h"
#include "shell/wf-window.h"

#include <string.h>

#define PAUSE_MS 30
#define QUERY "csrmv 256"

static gint64 frame_start_us, frame_us;
static gboolean painted;

static void
on_before_paint (GdkFrameClock *clock)
{
  frame_start_us = g_get_monotonic_time ();
}

static void
on_after_paint (GdkFrameClock *clock)
{
  gdk_display_sync (gdk_display_get_default ());
  frame_us = g_get_monotonic_time () - frame_start_us;
  painted = TRUE;
}

static void
await_frame (GtkWidget *window)
{
  gdk_frame_clock_request_phase (gtk_widget_get_frame_clock (window), GDK_FRAME_CLOCK_PHASE_PAINT);
  for (painted = FALSE; !painted;)
    g_main_context_iteration (NULL, TRUE);
}

static void
report (const char *what, GtkWidget *window, gint64 start_us)
{
  const gint64 change_us = g_get_monotonic_time () - start_us;

  await_frame (window);
  g_print ("%s %s\n", what, WF_NUMBER ((change_us + frame_us) / 1000.0, 2));
  g_usleep (PAUSE_MS * 1000);
}

static void
collect (GtkWidget *widget, GType type, GPtrArray *found)
{
  if (g_type_is_a (G_OBJECT_TYPE (widget), type))
    g_ptr_array_add (found, widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect (child, type, found);
}

static GtkWidget *
find (GtkWidget *window, GType type, guint index)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  collect (window, type, found);
  g_assert_cmpuint (index, <, found->len);
  return found->pdata[index];
}

static void
time_slider (GtkWidget *window)
{
  GtkRange *registers = GTK_RANGE (find (window, GTK_TYPE_SCALE, WF_AXIS_REGISTERS));

  for (int value = 24; value <= 200; value++)
    {
      const gint64 start_us = g_get_monotonic_time ();

      gtk_range_set_value (registers, value);
      report ("slider", window, start_us);
    }
}

/* Types the query and deletes it again, a character at a time. */
static void
time_search (GtkWidget *window)
{
  GtkEditable *search = GTK_EDITABLE (find (window, GTK_TYPE_SEARCH_ENTRY, 0));
  const int length = strlen (QUERY);

  for (int key = 0; key < 2 * length; key++)
    {
      const gint64 start_us = g_get_monotonic_time ();
      int position = key;

      if (key < length)
        gtk_editable_insert_text (search, &QUERY[key], 1, &position);
      else
        gtk_editable_delete_text (search, 2 * length - key - 1, -1);
      report ("search", window, start_us);
    }
}

static void
on_activated (GtkApplication *application, const gboolean *has_file)
{
  GtkWidget *window = GTK_WIDGET (gtk_application_get_active_window (application));
  const WfDocument *document = wf_window_get_document (WF_WINDOW (window));
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  g_autofree char *status = NULL;

  g_signal_connect (clock, "before-paint", G_CALLBACK (on_before_paint), NULL);
  g_signal_connect (clock, "after-paint", G_CALLBACK (on_after_paint), NULL);
  await_frame (window);
  g_print ("first frame\n");
  if (*has_file)
    {
      while (wf_document_get_source (document) == NULL)
        g_main_context_iteration (NULL, TRUE);
      await_frame (window);
      g_print ("kernels %u\n", wf_document_get_report (document)->kernels->len);
      time_slider (window);
      time_search (window);
      g_file_get_contents ("/proc/self/status", &status, NULL, NULL);
      g_print ("%s", status);
    }
  gtk_window_destroy (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  g_autoptr (WfApplication) application = wf_application_new ();
  gboolean has_file = argc > 1;

  g_signal_connect_after (application, "activate", G_CALLBACK (on_activated), &has_file);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
