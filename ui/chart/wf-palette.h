#pragma once

#include <glib.h>

/* 0xRRGGBB. */
typedef guint32 WfRgb;

/* The colours of a chart. Every mark also has its own shape, so none is told by colour alone. */
typedef struct
{
  WfRgb paper, text, curve, current, recommended, measured;
  double dim_alpha, grid_alpha, fill_alpha, line_width;
} WfPalette;

WfPalette wf_palette_get (gboolean dark, gboolean high_contrast);

/* A colour for @fraction, from 0 to 1, whose lightness rises with it. */
WfRgb wf_rgb_for_fraction (double fraction);

/* Colours that stay apart under the common kinds of colour blindness. They repeat after seven. */
WfRgb wf_rgb_for_category (guint index);

/* Black or white, whichever is easier to read on @background. */
WfRgb wf_rgb_for_text_on (WfRgb background);
