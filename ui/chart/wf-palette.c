#include "chart/wf-palette.h"

WfPalette
wf_palette_get (gboolean dark, gboolean high_contrast)
{
  static const WfPalette light_colors
      = { 0xffffff, 0x000000, 0x1c71d8, 0xc01c28, 0x00795a, 0x241f31, 0.62, 0.09, 0.13, 2 };
  static const WfPalette dark_colors
      = { 0x353535, 0xffffff, 0x78aeed, 0xff7b63, 0x8ff0c4, 0xffffff, 0.68, 0.10, 0.16, 2 };
  WfPalette palette = dark ? dark_colors : light_colors;

  if (high_contrast)
    {
      palette.curve = dark ? 0xb5d4f7 : 0x0b3f8a;
      palette.dim_alpha = 1;
      palette.grid_alpha = 0.35;
      palette.line_width = 3;
    }
  return palette;
}

WfRgb
wf_rgb_for_fraction (double fraction)
{
  /* Five samples of viridis, by van der Walt and Smith. */
  static const WfRgb stops[] = { 0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725 };
  const double position = CLAMP (fraction, 0, 1) * (G_N_ELEMENTS (stops) - 1);
  const gsize below = MIN ((gsize)position, G_N_ELEMENTS (stops) - 2);
  WfRgb mixed = 0;

  for (int shift = 0; shift < 24; shift += 8)
    {
      const int from = (stops[below] >> shift) & 0xff, to = (stops[below + 1] >> shift) & 0xff;

      mixed |= (WfRgb)(from + (to - from) * (position - below)) << shift;
    }
  return mixed;
}

WfRgb
wf_rgb_for_category (guint index)
{
  /* Okabe and Ito's set. */
  static const WfRgb colors[]
      = { 0x0072b2, 0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0xf0e442 };

  return colors[index % G_N_ELEMENTS (colors)];
}

WfRgb
wf_rgb_for_text_on (WfRgb background)
{
  const guint luma
      = 299 * (background >> 16) + 587 * ((background >> 8) & 0xff) + 114 * (background & 0xff);

  return luma > 120000 ? 0x000000 : 0xffffff;
}
