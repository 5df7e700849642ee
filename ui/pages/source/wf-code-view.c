#include "pages/source/wf-code-view.h"

#include "base/wf-arrays.h"
#include "base/wf-text.h"
#include "widgets/wf-widget.h"

#ifdef WF_HAS_SOURCEVIEW
#include <gtksourceview/gtksource.h>
#endif

#define MARGIN_PIXELS 96

struct _WfCodeView
{
  AdwBin parent_instance;
  GtkTextView *view;
  GtkTextTag *spilling, *current;
  GtkWidget *margin;  /* NULL without GtkSourceView. */
  GHashTable *counts; /* The number of spill instructions on each line, counting lines from 0. */
  guint scroll_idle;
};

G_DEFINE_FINAL_TYPE (WfCodeView, wf_code_view, ADW_TYPE_BIN)

#ifdef WF_HAS_SOURCEVIEW

static void
on_margin_line (WfCodeView *self, GObject *lines, guint line, GtkSourceGutterRendererText *margin)
{
  const int count = GPOINTER_TO_INT (g_hash_table_lookup (self->counts, GUINT_TO_POINTER (line)));
  const gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  g_autofree char *markup
      = g_strdup_printf ("<b><span color='%s'>%s</span></b>", is_dark ? "#f8e45c" : "#8a5f00",
                         WF_PLURAL (count, "spill"));

  gtk_source_gutter_renderer_text_set_markup (margin, count > 0 ? markup : "", -1);
}

static void
follow_style (GtkSourceBuffer *buffer)
{
  gtk_source_buffer_set_style_scheme (
      buffer, gtk_source_style_scheme_manager_get_scheme (
                  gtk_source_style_scheme_manager_get_default (),
                  adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark"
                                                                                : "Adwaita"));
}

static GtkTextView *
new_view (WfCodeView *self)
{
  g_autoptr (GtkSourceBuffer) buffer = NULL;
  GtkSourceGutterRenderer *margin;
  GtkSourceView *view;

  gtk_source_init ();
  buffer = gtk_source_buffer_new (NULL);
  follow_style (buffer);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_style), buffer, G_CONNECT_SWAPPED);
  view = g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "show-line-numbers", TRUE,
                       "tab-width", 4, NULL);

  margin = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "xpad", 6,
                         "width-request", MARGIN_PIXELS, NULL);
  self->margin = GTK_WIDGET (margin);
  g_signal_connect_swapped (margin, "query-data", G_CALLBACK (on_margin_line), self);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT), margin, -100);
  return GTK_TEXT_VIEW (view);
}

/* Lines are coloured while they are drawn. If they have not been measured yet, that moves the
 * scrollbars too late, and GTK 4.8 warns. So new text waits for its colours. */
static void
set_coloured (const WfCodeView *self, gboolean is_coloured)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (self->view));

  if (is_coloured && gtk_source_buffer_get_language (buffer) == NULL)
    gtk_source_buffer_set_language (buffer,
                                    gtk_source_language_manager_get_language (
                                        gtk_source_language_manager_get_default (), "cuda"));
  gtk_source_buffer_set_highlight_syntax (buffer, is_coloured);
}

#else

static void
set_coloured (const WfCodeView *self, gboolean is_coloured)
{
}

static GtkTextView *
new_view (WfCodeView *self)
{
  return GTK_TEXT_VIEW (gtk_text_view_new ());
}

#endif

static void
wf_code_view_dispose (GObject *object)
{
  g_clear_handle_id (&WF_CODE_VIEW (object)->scroll_idle, g_source_remove);
  G_OBJECT_CLASS (wf_code_view_parent_class)->dispose (object);
  g_clear_pointer (&WF_CODE_VIEW (object)->counts, g_hash_table_unref);
}

static void
wf_code_view_class_init (WfCodeViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = wf_code_view_dispose;
}

static void
wf_code_view_init (WfCodeView *self)
{
  self->counts = g_hash_table_new (NULL, NULL);
}

/* This is slow, so it does not share a frame with making the page. */
static void
make_view (WfCodeView *self)
{
  self->view = new_view (self);
  wf_bin_show_code (ADW_BIN (self), self->view, "Source Code");
  self->current
      = gtk_text_buffer_create_tag (gtk_text_view_get_buffer (self->view), "current",
                                    "paragraph-background", "rgba(53, 132, 228, 0.18)", NULL);
  self->spilling
      = gtk_text_buffer_create_tag (gtk_text_view_get_buffer (self->view), "spilling",
                                    "paragraph-background", "rgba(229, 165, 10, 0.22)", NULL);
}

void
wf_code_view_show (WfCodeView *self, const char *text, const char *file, const GArray *sites)
{
  GtkTextBuffer *buffer;

  if (self->view == NULL)
    make_view (self);
  buffer = gtk_text_view_get_buffer (self->view);
  g_hash_table_remove_all (self->counts);
  set_coloured (self, FALSE);
  gtk_text_buffer_set_text (buffer, text, -1);
  WF_FOREACH (const WfSpillSite, site, sites)
    {
      GtkTextIter start, end;

      if (!g_str_equal (site->file, file)
          || !gtk_text_buffer_get_iter_at_line (buffer, &start, site->line - 1))
        continue;
      gtk_text_buffer_get_iter_at_line (buffer, &end, site->line);
      gtk_text_buffer_apply_tag (buffer, self->spilling, &start, &end);
      g_hash_table_insert (self->counts, GINT_TO_POINTER (site->line - 1),
                           GINT_TO_POINTER (site->instructions));
    }
  if (self->margin != NULL)
    gtk_widget_set_visible (self->margin, g_hash_table_size (self->counts) > 0);
}

static gboolean
scroll_to_cursor (gpointer data)
{
  WfCodeView *self = data;

  self->scroll_idle = 0;
  gtk_text_view_scroll_to_mark (self->view,
                                gtk_text_buffer_get_insert (gtk_text_view_get_buffer (self->view)),
                                0, TRUE, 0, 0.2);
  set_coloured (self, TRUE);
  return G_SOURCE_REMOVE;
}

/* GtkTextView measures its lines in idle time, so scrolling waits in an idle callback of lower
 * priority. */
gboolean
wf_code_view_go_to (WfCodeView *self, int line)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter start, end;
  gboolean has_line;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag (buffer, self->current, &start, &end);
  has_line = gtk_text_buffer_get_iter_at_line (buffer, &start, line - 1);
  gtk_text_buffer_get_iter_at_line (buffer, &end, line);
  gtk_text_buffer_apply_tag (buffer, self->current, &start, &end);
  gtk_text_buffer_place_cursor (buffer, &start);
  if (self->scroll_idle == 0)
    self->scroll_idle = g_idle_add_full (G_PRIORITY_LOW, scroll_to_cursor, self, NULL);
  return has_line;
}

int
wf_code_view_get_line (const WfCodeView *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return gtk_text_iter_get_line (&cursor) + 1;
}
