#include "chart/wf-shape-chart.h"

#include "advice/wf-variant-text.h"
#include "chart/wf-variant-marks.h"

#include <math.h>
#include <stdlib.h>

/* A shape that takes this many times as long as the fastest has the darkest colour. */
#define DARKEST_RATIO 1.5

/* Distances from the centre of a tile, in units of the axes. */
#define HALF_SIDE 0.485
#define LANDMARK_OFFSET 0.36

static int
compare_numbers (const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}

/* The position of @side on the scale, or WF_UNKNOWN if it is not listed. */
static int
find_place (const WfScale *scale, int side)
{
  for (int i = 0; i < scale->max; i++)
    if (scale->listed[i] == side)
      return i;
  return WF_UNKNOWN;
}

static WfScale
list_sides (const GPtrArray *variants, int axis, const char *title)
{
  WfScale scale = { -0.5, -0.5, WF_TICKS_LISTED, title };
  int n_sides = 0;

  for (guint i = 0; i < variants->len && n_sides < WF_MAX_LISTED_TICKS; i++)
    {
      const int side
          = wf_shape_get_side (((const WfVariant *)variants->pdata[i])->dimensions.block, axis);

      if (find_place (&scale, side) == WF_UNKNOWN)
        {
          scale.listed[n_sides++] = side;
          scale.max++;
        }
    }
  qsort (scale.listed, n_sides, sizeof *scale.listed, compare_numbers);
  return scale;
}

static gboolean
share_tile (const WfVariant *a, const WfVariant *b)
{
  return a->dimensions.block.x == b->dimensions.block.x
         && a->dimensions.block.y == b->dimensions.block.y;
}

static gboolean
is_any (const WfVariant *a, const WfVariant *b)
{
  return TRUE;
}

static WfRgb
get_color (double ratio)
{
  return wf_rgb_for_fraction ((DARKEST_RATIO - ratio) / (DARKEST_RATIO - 1));
}

static WfPoint
locate (const WfChart *self, const WfVariant *variant)
{
  return (WfPoint){ find_place (&self->x, variant->dimensions.block.x),
                    find_place (&self->y, variant->dimensions.block.y) };
}

static void
add_tile (WfChart *self, const WfTuning *tuning, const WfVariant *variant, double fastest_ns,
          double unit_ns)
{
  const WfPoint at = locate (self, variant);
  const double time = (double)variant->median_ns / unit_ns;
  WfTile tile = { at.x - HALF_SIDE,
                  at.x + HALF_SIDE,
                  at.y - HALF_SIDE,
                  at.y + HALF_SIDE,
                  !wf_variant_was_timed (variant),
                  get_color ((double)variant->median_ns / fastest_ns) };

  if (at.x < 0 || at.y < 0)
    return;
  g_strlcpy (tile.label, wf_word_fixed (time, time < 10 ? 2 : time < 100).text, sizeof tile.label);
  g_array_append_val (self->tiles, tile);
  wf_chart_mark_variant (self, tuning, variant, WF_SYMBOL_NONE, at);
  g_string_append_printf (self->description, " %dx%d: %s.", variant->dimensions.block.x,
                          variant->dimensions.block.y,
                          tile.blocked ? wf_variant_result_get_label (variant->result)
                                       : wf_word_duration (variant->median_ns).text);
}

static void
add_landmark (WfChart *self, const WfVariant *variant, WfSymbol symbol, const char *name)
{
  const WfPoint at = locate (self, variant);

  wf_chart_add_mark (self, symbol, at.x - LANDMARK_OFFSET, at.y + LANDMARK_OFFSET);
  wf_chart_add_key (self, symbol, 0, name);
}

WfChart *
wf_shape_chart_new (const WfRow *row)
{
  const WfTuning *tuning = row->launch->tuning;
  g_autoptr (GPtrArray) variants = wf_tuning_dup_launches (tuning);
  const WfVariant *fastest;
  g_autofree char *title = NULL;
  gboolean is_in_ms;
  WfChart *self;

  /* Recompiled variants are left out, so that the tiles differ only in their launch. */
  for (guint i = variants->len; i-- > 1;)
    if (wf_variant_is_rebuilt (((const WfVariant *)variants->pdata[i])))
      g_ptr_array_remove_index (variants, i);
  fastest = wf_variants_find_fastest (variants, NULL, is_any);
  if (fastest == NULL || list_sides (variants, 1, NULL).max < 1)
    return NULL;

  is_in_ms = fastest->median_ns >= 1000000;
  title = g_strdup_printf ("Time by block shape, in %s", is_in_ms ? "ms" : "µs");
  self = wf_chart_new (title, list_sides (variants, 0, "Block width (x)"),
                       list_sides (variants, 1, "Block height (y)"));
  wf_chart_set_tuned (self, row);
  add_landmark (self, &tuning->original, WF_SYMBOL_CURRENT, "As launched");
  if (tuning->outcome == WF_TUNING_FASTER)
    add_landmark (self, &tuning->best, WF_SYMBOL_RECOMMENDED, "Tuned");
  wf_chart_add_key (self, WF_SYMBOL_SWATCH, get_color (1), "Fastest");
  wf_chart_add_key (self, WF_SYMBOL_SWATCH, get_color (DARKEST_RATIO), "50% slower or more");
  WF_FOREACH_PTR (const WfVariant, variant, variants)
    {
      const WfVariant *shown = wf_variants_find_fastest (variants, variant, share_tile);

      if (shown == variant || (shown == NULL && wf_variant_get_sign (variant) != WF_SYMBOL_NONE))
        add_tile (self, tuning, variant, (double)fastest->median_ns, is_in_ms ? 1e6 : 1e3);
    }
  return self;
}
