#include "pages/tune/wf-diff-view.h"

#include "widgets/wf-widget.h"

#include <string.h>

/* A longer diff scrolls, so that the charts under it stay within reach. */
#define MAX_LINES 16

struct _WfDiffView
{
  AdwBin parent_instance;
  GtkTextView *view;
};

G_DEFINE_FINAL_TYPE (WfDiffView, wf_diff_view, ADW_TYPE_BIN)

static void
wf_diff_view_class_init (WfDiffViewClass *klass)
{
}

static void
wf_diff_view_init (WfDiffView *self)
{
  GtkTextBuffer *buffer;

  self->view = GTK_TEXT_VIEW (gtk_text_view_new ());
  buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_create_tag (buffer, "-", "paragraph-background", "rgba(224, 27, 36, 0.16)", NULL);
  gtk_text_buffer_create_tag (buffer, "+", "paragraph-background", "rgba(46, 194, 126, 0.22)",
                              NULL);
  gtk_text_buffer_create_tag (buffer, "heading", "weight", PANGO_WEIGHT_BOLD, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "diff");
  wf_bin_show_code (ADW_BIN (self), self->view, "Patch");
}

/* The two names of a file, and the numbers of a hunk, become one heading for each hunk. */
void
wf_diff_view_show (WfDiffView *self, const char *diff)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  g_autofree char *valid = g_utf8_make_valid (diff, -1);
  g_auto (GStrv) lines = g_strsplit (valid, "\n", -1);
  const char *file = "";
  gint64 n_left = 0; /* The lines of the hunk, as they are after the patch. */
  GtkTextIter end;

  gtk_text_buffer_set_text (buffer, "", 0);
  gtk_text_buffer_get_end_iter (buffer, &end);
  for (char *const *line = lines; *line != NULL && **line != '\0'; line++)
    {
      const gboolean is_code = n_left > 0 && **line != '\\';
      const char *tag = !is_code ? "heading" : **line == '+' ? "+" : **line == '-' ? "-" : NULL;
      g_autofree char *text = is_code ? g_strdelimit (g_strdup (*line), "\r", ' ') : NULL;

      n_left -= is_code && **line != '-';
      if (!is_code && **line == '+')
        file = *line + strlen ("+++ ");
      if (!is_code && **line == '@')
        {
          char *comma;
          const gint64 first = g_ascii_strtoll (*line + strlen ("@@ -"), &comma, 10);

          n_left = g_ascii_strtoll (comma + 1, NULL, 10);
          text = g_strdup_printf ("From line %" G_GINT64_FORMAT " of %s%s", first,
                                  *file == '"' ? "\"" : "", strchr (file, '/') + 1);
        }
      if (text == NULL)
        continue;
      gtk_text_buffer_insert (buffer, &end, "\n", gtk_text_iter_is_start (&end) ? 0 : 1);
      gtk_text_buffer_insert_with_tags_by_name (buffer, &end, text, -1, tag, NULL);
    }
  gtk_widget_set_size_request (GTK_WIDGET (self), -1,
                               MIN (gtk_text_buffer_get_line_count (buffer), MAX_LINES)
                                       * wf_widget_measure_line (GTK_WIDGET (self->view))
                                   + 3 * gtk_text_view_get_top_margin (self->view));
  gtk_widget_set_visible (GTK_WIDGET (self), *diff != '\0');
}
