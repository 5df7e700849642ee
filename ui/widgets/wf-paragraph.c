#include "widgets/wf-paragraph.h"

#include "widgets/wf-widget.h"

#define MIN_PIXELS 60
#define MAX_PIXELS 32768
#define MAX_HEIGHT_PER_CHAR 8

/* A narrower line would say nothing, so a folded text then gets several. */
#define ONE_LINE_PIXELS 340
#define N_NARROW_LINES 3

struct _WfParagraph
{
  GtkWidget parent_instance;
  PangoLayout *layout;
  gboolean is_folded;
  int line_height; /* 0 until it is measured. */
};

G_DEFINE_FINAL_TYPE (WfParagraph, wf_paragraph, GTK_TYPE_WIDGET)

static guint laid_out_signal;

static int
count_lines (int width)
{
  return width < ONE_LINE_PIXELS ? N_NARROW_LINES : 1;
}

static void
set_width (const WfParagraph *self, int width)
{
  pango_layout_set_width (self->layout, width * PANGO_SCALE);
  pango_layout_set_height (self->layout, -count_lines (width));
}

static GtkSizeRequestMode
wf_paragraph_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static int
measure_line (WfParagraph *self)
{
  if (self->line_height <= 0)
    self->line_height = wf_widget_measure_line (GTK_WIDGET (self));
  return self->line_height;
}

static void
wf_paragraph_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (wf_paragraph_parent_class)->css_changed (widget, change);
  WF_PARAGRAPH (widget)->line_height = 0;
}

/* The height of a folded text does not depend on its words, so what is under it keeps still.
 *
 * GTK also measures the height at an unspecified, a huge and the minimum width, none of which is
 * ever allocated. Those get rough heights without a layout, which GTK accepts if the height falls
 * as the width grows. */
static void
wf_paragraph_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  WfParagraph *self = WF_PARAGRAPH (widget);
  int size = 0;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    size = MIN_PIXELS;
  else if (self->is_folded)
    size = measure_line (self) * count_lines (for_size >= 0 ? for_size : MAX_PIXELS);
  else if (for_size > MIN_PIXELS && for_size < MAX_PIXELS)
    {
      set_width (self, for_size);
      pango_layout_get_pixel_size (self->layout, NULL, &size);
    }
  else if (for_size >= 0 && for_size <= MIN_PIXELS)
    size = MIN_PIXELS + MAX_HEIGHT_PER_CHAR * pango_layout_get_character_count (self->layout);
  *minimum = *natural = size;
}

static void
wf_paragraph_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  set_width (WF_PARAGRAPH (widget), width);
  g_signal_emit (widget, laid_out_signal, 0);
}

static void
wf_paragraph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PangoLayout *layout = WF_PARAGRAPH (widget)->layout;
  const GdkRGBA color = wf_widget_get_color (widget, NULL);

  set_width (WF_PARAGRAPH (widget), gtk_widget_get_width (widget));
  gtk_snapshot_append_layout (snapshot, layout, &color);
}

static void
wf_paragraph_finalize (GObject *object)
{
  g_object_unref (WF_PARAGRAPH (object)->layout);
  G_OBJECT_CLASS (wf_paragraph_parent_class)->finalize (object);
}

static void
wf_paragraph_class_init (WfParagraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_paragraph_finalize;
  widget_class->get_request_mode = wf_paragraph_get_request_mode;
  widget_class->css_changed = wf_paragraph_css_changed;
  widget_class->measure = wf_paragraph_measure;
  widget_class->size_allocate = wf_paragraph_size_allocate;
  widget_class->snapshot = wf_paragraph_snapshot;
  laid_out_signal = g_signal_new ("laid-out", WF_TYPE_PARAGRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
wf_paragraph_init (WfParagraph *self)
{
  self->layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  pango_layout_set_wrap (self->layout, PANGO_WRAP_WORD_CHAR);
}

void
wf_paragraph_set_text (WfParagraph *self, const char *text, gboolean is_folded)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (g_str_equal (valid, pango_layout_get_text (self->layout)) && is_folded == self->is_folded)
    return;
  pango_layout_set_text (self->layout, valid, -1);
  pango_layout_set_ellipsize (self->layout, is_folded ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
  wf_widget_set_name (GTK_WIDGET (self), valid);
  (is_folded && self->is_folded ? gtk_widget_queue_allocate
                                : gtk_widget_queue_resize) (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
  self->is_folded = is_folded;
}

gboolean
wf_paragraph_has_more (const WfParagraph *self)
{
  return pango_layout_is_ellipsized (self->layout);
}
