#include "widgets/wf-paragraph.h"

#include "widgets/wf-widget.h"

#define MIN_PIXELS 140
#define MAX_PIXELS 32768
#define MAX_HEIGHT_PER_CHAR 8

struct _WfParagraph
{
  GtkWidget parent_instance;
  PangoLayout *layout;
};

G_DEFINE_FINAL_TYPE (WfParagraph, wf_paragraph, GTK_TYPE_WIDGET)

static GtkSizeRequestMode
wf_paragraph_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* GTK also measures the height at an unspecified, a huge and the minimum width, none of which is
 * ever allocated. Those get rough heights without a layout, which GTK accepts if the height falls
 * as the width grows. */
static void
wf_paragraph_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  PangoLayout *layout = WF_PARAGRAPH (widget)->layout;
  int height = 0;

  if (orientation == GTK_ORIENTATION_VERTICAL && for_size > MIN_PIXELS && for_size < MAX_PIXELS)
    {
      pango_layout_set_width (layout, for_size * PANGO_SCALE);
      pango_layout_get_pixel_size (layout, NULL, &height);
    }
  else if (for_size >= 0 && for_size <= MIN_PIXELS)
    height = MIN_PIXELS + MAX_HEIGHT_PER_CHAR * pango_layout_get_character_count (layout);
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? height : MIN_PIXELS;
}

static void
wf_paragraph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PangoLayout *layout = WF_PARAGRAPH (widget)->layout;
  const GdkRGBA color = wf_widget_get_color (widget, NULL);

  pango_layout_set_width (layout, gtk_widget_get_width (widget) * PANGO_SCALE);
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
  widget_class->measure = wf_paragraph_measure;
  widget_class->snapshot = wf_paragraph_snapshot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
wf_paragraph_init (WfParagraph *self)
{
  self->layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  pango_layout_set_wrap (self->layout, PANGO_WRAP_WORD_CHAR);
}

void
wf_paragraph_set_text (WfParagraph *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (g_str_equal (valid, pango_layout_get_text (self->layout)))
    return;
  pango_layout_set_text (self->layout, valid, -1);
  wf_widget_set_name (GTK_WIDGET (self), valid);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
