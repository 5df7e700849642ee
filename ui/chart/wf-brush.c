#include "chart/wf-brush.h"

#include <math.h>

#define SMALL_TEXT_SCALE 0.82
#define HATCH_PITCH 8

void
wf_brush_init (WfBrush *self, cairo_t *cr, PangoContext *context, WfPalette palette)
{
  const PangoFontDescription *font = pango_context_get_font_description (context);
  const int size = (int)(pango_font_description_get_size (font) * SMALL_TEXT_SCALE);

  *self = (WfBrush){ cr, palette, pango_layout_new (context), pango_font_description_copy (font),
                     pango_font_description_copy (font) };
  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (self->small, size);
  else
    pango_font_description_set_size (self->small, size);
  pango_font_description_set_weight (self->bold, PANGO_WEIGHT_BOLD);
  pango_layout_set_font_description (self->layout, self->small);
  self->line_height = wf_brush_set_text (self, "0").y;
}

void
wf_brush_clear (WfBrush *self)
{
  g_clear_object (&self->layout);
  g_clear_pointer (&self->small, pango_font_description_free);
  g_clear_pointer (&self->bold, pango_font_description_free);
}

void
wf_brush_set_color (const WfBrush *self, WfRgb color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16) / 255.0, ((color >> 8) & 0xff) / 255.0,
                         (color & 0xff) / 255.0, alpha);
}

WfPoint
wf_brush_set_text (const WfBrush *self, const char *text)
{
  int width, height;

  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_pixel_size (self->layout, &width, &height);
  return (WfPoint){ width, height };
}

void
wf_brush_show_text (const WfBrush *self, WfPoint at, WfPoint align)
{
  int width, height;

  pango_layout_get_pixel_size (self->layout, &width, &height);
  cairo_move_to (self->cr, round (at.x - align.x * width), round (at.y - align.y * height));
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
}

WfPoint
wf_brush_show_heading (const WfBrush *self, const char *text, WfPoint at, double max_width)
{
  WfPoint size;

  pango_layout_set_font_description (self->layout, self->bold);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (self->layout, (int)(MAX (max_width, 1) * PANGO_SCALE));
  size = wf_brush_set_text (self, text);
  wf_brush_set_color (self, self->palette.text, 0.88);
  wf_brush_show_text (self, at, (WfPoint){ 0, 0 });

  pango_layout_set_width (self->layout, -1);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_font_description (self->layout, self->small);
  return size;
}

void
wf_brush_hatch (const WfBrush *self)
{
  cairo_t *cr = self->cr;
  double left, top, right, bottom;

  cairo_save (cr);
  cairo_path_extents (cr, &left, &top, &right, &bottom);
  wf_brush_set_color (self, self->palette.text, 0.05);
  cairo_fill_preserve (cr);
  cairo_clip (cr);
  for (int x = (int)(left - (bottom - top)); x < right; x += HATCH_PITCH)
    {
      cairo_move_to (cr, x, bottom);
      cairo_line_to (cr, x + bottom - top, top);
    }
  wf_brush_set_color (self, self->palette.text, 0.1 + self->palette.grid_alpha);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
trace_polygon (cairo_t *cr, WfPoint centre, double radius, int corners)
{
  for (int i = 0; i < corners; i++)
    cairo_line_to (cr, centre.x + radius * sin (2 * G_PI * i / corners),
                   centre.y - radius * cos (2 * G_PI * i / corners));
  cairo_close_path (cr);
}

/* An outline in the background colour separates a mark from whatever lies under it. */
static void
fill_with_rim (const WfBrush *self, WfRgb color)
{
  wf_brush_set_color (self, self->palette.paper, 1);
  cairo_set_line_width (self->cr, 3);
  cairo_stroke_preserve (self->cr);
  wf_brush_set_color (self, color, 1);
  cairo_fill (self->cr);
}

static void
stroke (const WfBrush *self, WfRgb color, double width)
{
  wf_brush_set_color (self, color, 1);
  cairo_set_line_width (self->cr, width);
  cairo_stroke (self->cr);
}

static gboolean
is_series (WfSymbol symbol)
{
  return symbol >= WF_SYMBOL_SERIES && symbol <= WF_SYMBOL_LAST_SERIES;
}

static WfRgb
get_series_color (WfSymbol symbol)
{
  return wf_rgb_for_category (1 + symbol - WF_SYMBOL_SERIES);
}

void
wf_brush_set_line_color (const WfBrush *self, WfSymbol symbol)
{
  if (is_series (symbol))
    wf_brush_set_color (self, get_series_color (symbol), 1);
  else
    wf_brush_set_color (self, self->palette.text, 0.25);
}

static void
show_series_symbol (const WfBrush *self, WfSymbol symbol, WfPoint at)
{
  static const int corners[] = { 24, 3, 4 };
  const gsize index = symbol - WF_SYMBOL_SERIES;

  if (index < G_N_ELEMENTS (corners))
    trace_polygon (self->cr, at, index == 0 ? 4 : 5.5, corners[index]);
  else
    cairo_rectangle (self->cr, at.x - 3.5, at.y - 3.5, 7, 7);
  fill_with_rim (self, get_series_color (symbol));
}

static void
trace_line (cairo_t *cr, WfPoint at, WfPoint from, WfPoint to)
{
  cairo_move_to (cr, at.x + from.x, at.y + from.y);
  cairo_line_to (cr, at.x + to.x, at.y + to.y);
}

/* An exclamation mark, a barred circle, or an arrowhead. */
static void
show_sign (const WfBrush *self, WfSymbol symbol, WfPoint at)
{
  if (symbol == WF_SYMBOL_FAULT)
    {
      trace_line (self->cr, at, (WfPoint){ 0, -6 }, (WfPoint){ 0, 1.5 });
      trace_line (self->cr, at, (WfPoint){ 0, 3.5 }, (WfPoint){ 0, 6.5 });
      stroke (self, self->palette.current, 3);
      return;
    }
  if (symbol == WF_SYMBOL_REFUSAL)
    {
      cairo_arc (self->cr, at.x, at.y, 5, 0, 2 * G_PI);
      trace_line (self->cr, at, (WfPoint){ -3.5, 3.5 }, (WfPoint){ 3.5, -3.5 });
    }
  else
    {
      trace_line (self->cr, at, (WfPoint){ -4, 2 }, (WfPoint){ 0, -2 });
      cairo_line_to (self->cr, at.x + 4, at.y + 2);
    }
  stroke (self, self->palette.measured, 1.5);
}

void
wf_brush_show_symbol (const WfBrush *self, WfSymbol symbol, WfRgb color, WfPoint at)
{
  const WfPalette *palette = &self->palette;
  cairo_t *cr = self->cr;

  cairo_new_path (cr);
  switch (symbol)
    {
    case WF_SYMBOL_CURRENT:
      trace_polygon (cr, (WfPoint){ at.x, at.y + 1 }, 7, 3);
      fill_with_rim (self, palette->current);
      break;
    case WF_SYMBOL_RECOMMENDED:
      trace_polygon (cr, at, 9, 4);
      stroke (self, palette->recommended, 2);
      break;
    case WF_SYMBOL_ASSUMED:
      trace_polygon (cr, (WfPoint){ at.x, at.y + 1 }, 6.5, 3);
      wf_brush_set_color (self, palette->paper, 1);
      cairo_fill_preserve (cr);
      stroke (self, palette->measured, 1.25);
      break;
    case WF_SYMBOL_FAINT:
      cairo_arc (cr, at.x, at.y, 2.25, 0, 2 * G_PI);
      wf_brush_set_color (self, palette->text, 0.3 + palette->grid_alpha);
      cairo_fill (cr);
      break;
    case WF_SYMBOL_FAULT:
    case WF_SYMBOL_REFUSAL:
    case WF_SYMBOL_BEYOND:
      show_sign (self, symbol, at);
      break;
    case WF_SYMBOL_NONE:
      break;
    case WF_SYMBOL_HOLLOW:
      cairo_arc (cr, at.x, at.y, 4, 0, 2 * G_PI);
      wf_brush_set_color (self, palette->paper, 1);
      cairo_fill_preserve (cr);
      stroke (self, palette->measured, 1.5);
      break;
    case WF_SYMBOL_DOT:
    case WF_SYMBOL_MEASURED:
      cairo_arc (cr, at.x, at.y, 3.5, 0, 2 * G_PI);
      fill_with_rim (self, symbol == WF_SYMBOL_DOT ? palette->curve : palette->measured);
      break;
    case WF_SYMBOL_MISMATCH:
      trace_line (cr, at, (WfPoint){ -5, 5 }, (WfPoint){ 5, -5 });
      trace_line (cr, at, (WfPoint){ -5, -5 }, (WfPoint){ 5, 5 });
      stroke (self, palette->current, 2.5);
      break;
    case WF_SYMBOL_CURVE:
      cairo_move_to (cr, at.x - 6, round (at.y));
      cairo_line_to (cr, at.x + 6, round (at.y));
      stroke (self, palette->curve, palette->line_width);
      break;
    case WF_SYMBOL_BLOCKED:
    case WF_SYMBOL_SWATCH:
      cairo_rectangle (cr, round (at.x - 6), round (at.y - 6), 12, 12);
      if (symbol == WF_SYMBOL_BLOCKED)
        wf_brush_hatch (self);
      wf_brush_set_color (self, color, 1);
      cairo_fill (cr);
      break;
    default:
      show_series_symbol (self, symbol, at);
    }
}
