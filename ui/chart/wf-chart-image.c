#include "chart/wf-chart-image.h"

#include "base/wf-error.h"
#include "chart/wf-painter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define WIDTH 800
#define HEADING_HEIGHT 60
#define PNG_SCALE 2

static cairo_status_t
append_bytes (void *closure, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (closure, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static int
get_height (const WfChart *chart)
{
  return chart->tiles->len > 0 ? 600 : 260;
}

static cairo_surface_t *
create_surface (const char *format, int height, GByteArray *out)
{
  cairo_surface_t *surface;

  if (g_str_equal (format, "svg"))
    return cairo_svg_surface_create_for_stream (append_bytes, out, WIDTH, height);
  if (g_str_equal (format, "pdf"))
    return cairo_pdf_surface_create_for_stream (append_bytes, out, WIDTH, height);
  surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH * PNG_SCALE, height * PNG_SCALE);
  cairo_surface_set_device_scale (surface, PNG_SCALE, PNG_SCALE);
  return surface;
}

static void
paint (cairo_t *cr, const GPtrArray *charts, const char *title, const char *subtitle)
{
  PangoContext *context = pango_cairo_create_context (cr);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Cantarell, Sans 11");
  g_auto (WfBrush) brush = { 0 };

  pango_context_set_font_description (context, font);
  wf_brush_init (&brush, cr, context, wf_palette_get (FALSE, FALSE));
  g_object_unref (context);
  wf_brush_set_color (&brush, brush.palette.paper, 1);
  cairo_paint (cr);
  wf_brush_show_heading (&brush, title, (WfPoint){ 12, 12 }, WIDTH - 24);
  wf_brush_set_text (&brush, subtitle);
  wf_brush_show_text (&brush, (WfPoint){ 12, 34 }, (WfPoint){ 0, 0 });

  cairo_translate (cr, 0, HEADING_HEIGHT);
  for (guint i = 0; i < charts->len; i++)
    {
      wf_paint_chart (&brush, charts->pdata[i], WIDTH, get_height (charts->pdata[i]));
      cairo_translate (cr, 0, get_height (charts->pdata[i]));
    }
}

GBytes *
wf_chart_image_render (const GPtrArray *charts, const char *title, const char *subtitle,
                       const char *format, GError **error)
{
  g_autoptr (GByteArray) out = g_byte_array_new ();
  int height = HEADING_HEIGHT;
  cairo_surface_t *surface;
  cairo_status_t status;
  cairo_t *cr;

  for (guint i = 0; i < charts->len; i++)
    height += get_height (charts->pdata[i]);
  surface = create_surface (format, height, out);
  cr = cairo_create (surface);
  paint (cr, charts, title, subtitle);
  status = cairo_status (cr);
  cairo_destroy (cr);
  if (status == CAIRO_STATUS_SUCCESS && g_str_equal (format, "png"))
    status = cairo_surface_write_to_png_stream (surface, append_bytes, out);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&out));
  g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot draw the charts: %s",
               cairo_status_to_string (status));
  return NULL;
}
