#include "chart/wf-launch-chart.h"

#define SHARED_STOP_BYTES 1024

static const struct
{
  const char *title, *unit;
} axes[WF_N_AXES] = {
  [WF_AXIS_THREADS] = { "Threads per block", "thread" },
  [WF_AXIS_REGISTERS] = { "Registers per thread", "register" },
  [WF_AXIS_SHARED] = { "Shared memory per block", "byte" },
  [WF_AXIS_BARRIERS] = { "Barriers per block", "barrier" },
};

/* The letters that name the resources on a map. */
static const char resource_letters[WF_N_RESOURCES] = { 'W', 'B', 'R', 'S', 'X', 'C' };

const char *
wf_axis_get_title (WfAxis axis)
{
  return axes[axis].title;
}

WfScale
wf_axis_get_scale (WfAxis axis, const WfArch *arch)
{
  WfScale scale = { .ticks = WF_TICKS_BINARY, .stops = wf_axis_get_range (axis, arch) };

  scale.max = scale.stops.last;
  if (axis == WF_AXIS_SHARED)
    {
      scale.ticks = WF_TICKS_BYTES;
      scale.stops.step = SHARED_STOP_BYTES;
    }
  else if (axis == WF_AXIS_REGISTERS)
    scale.max++; /* 255 would leave the last tick, 256, off the axis. */
  return scale;
}

static WfChart *
new_chart (const char *title, const WfRow *row, WfScale x, WfScale y)
{
  WfChart *self = wf_chart_new (title, x, y);

  self->use = *row->use;
  self->row = *row;
  self->row.use = &self->use;
  return self;
}

double
wf_curve_chart_get_height (const WfChart *self, int warps)
{
  return self->y.ticks == WF_TICKS_PERCENT ? wf_occupancy_percent (self->row.target.arch, warps)
                                           : warps;
}

static void
describe_span (WfChart *self, const WfStep *step)
{
  GString *text = self->description;

  g_string_append_printf (text, " %s to %s: ", WF_COUNT (step->first), WF_COUNT (step->last));
  if (step->blocks == 0)
    g_string_append (text, "cannot launch.");
  else if (self->y.ticks == WF_TICKS_PERCENT)
    g_string_append_printf (text, "%s.",
                            WF_PERCENT (wf_curve_chart_get_height (self, step->warps)));
  else
    g_string_append_printf (text, "%s.", WF_PLURAL (step->warps, "warp"));
}

static void
add_spans (WfChart *self)
{
  g_autoptr (GArray) steps = wf_curve_new (self->row.target.arch, &self->row.demand, self->x_axis);

  for (guint i = 0; i < steps->len; i++)
    {
      WfStep step = g_array_index (steps, WfStep, i);
      WfSpan span;

      /* Steps that differ only in their limiters look the same. */
      while (i + 1 < steps->len && g_array_index (steps, WfStep, i + 1).warps == step.warps)
        step.last = g_array_index (steps, WfStep, ++i).last;
      span = (WfSpan){ step.first - 0.5, step.last + 0.5,
                       wf_curve_chart_get_height (self, step.warps), step.blocks == 0 };
      g_array_append_val (self->spans, span);
      describe_span (self, &step);
      if (span.blocked && self->x_axis == WF_AXIS_THREADS)
        wf_chart_add_key (self, WF_SYMBOL_BLOCKED, 0, "Cannot launch");
    }
}

static void
add_recommendation (WfChart *self)
{
  const WfRecommendation *recommendation = &self->row.recommendation;
  const char *label = recommendation->basis == WF_SIZE_MEASURED    ? "Measured"
                      : wf_recommendation_is_open (recommendation) ? "Recommended"
                                                                   : "Its own size";
  const int threads = recommendation->shortlist[0];

  if (threads > 0 && !recommendation->is_only_guess)
    {
      const WfRow there = wf_row_at (&self->row, threads);

      wf_chart_add_mark (self, WF_SYMBOL_RECOMMENDED, threads,
                         wf_curve_chart_get_height (self, there.occupancy.warps));
      wf_chart_add_key (self, WF_SYMBOL_RECOMMENDED, 0, label);
      g_string_append_printf (self->description, " %s: %s.", label, WF_COUNT (threads));
    }
}

static WfScale
get_height_scale (const WfArch *arch, WfHeight height)
{
  if (height == WF_HEIGHT_PERCENT)
    return (WfScale){ 0, 100, WF_TICKS_PERCENT };
  return (WfScale){ 0, arch->max_warps_per_sm, WF_TICKS_BINARY, "Warps per SM" };
}

WfChart *
wf_fixed_curve_chart_new (const WfRow *row, const char *title, WfHeight height)
{
  const WfArch *arch = row->target.arch;
  const WfScale threads
      = { 0, arch->max_threads_per_block, WF_TICKS_BINARY, axes[WF_AXIS_THREADS].title };
  WfChart *self = new_chart (title, row, threads, get_height_scale (arch, height));

  g_string_assign (self->description, "Predicted occupancy.");
  wf_chart_add_key (self, WF_SYMBOL_CURVE, 0, "Predicted");
  add_spans (self);
  return self;
}

WfChart *
wf_curve_chart_new (const WfRow *row, WfAxis axis, WfHeight height)
{
  const WfArch *arch = row->target.arch;
  WfChart *self = new_chart (axes[axis].title, row, wf_axis_get_scale (axis, arch),
                             get_height_scale (arch, height));

  self->x_axis = axis;
  self->current = (WfPoint){ wf_demand_get (&row->demand, axis),
                             wf_curve_chart_get_height (self, row->occupancy.warps) };
  g_string_printf (self->description, "Predicted occupancy. Now at %s.",
                   WF_PLURAL ((gint64)self->current.x, axes[axis].unit));
  wf_chart_add_mark (self, WF_SYMBOL_CURRENT, self->current.x, self->current.y);

  /* The charts stand together, so the first one's legend serves them all. */
  if (axis == WF_AXIS_THREADS)
    {
      wf_chart_add_key (self, WF_SYMBOL_CURRENT, 0, "Current");
      add_recommendation (self);
    }
  add_spans (self);
  return self;
}

gboolean
wf_curve_chart_needs_barriers (const WfRow *row)
{
  return wf_occupancy_is_limited_by (&row->occupancy, WF_RESOURCE_BARRIERS)
         || (row->demand.barriers > 1
             && row->occupancy.limits[WF_RESOURCE_BARRIERS] != WF_NO_LIMIT);
}

/* Of several limiters, the map shows the last: the one that the kernel can change. */
static WfResource
get_limiter (const WfMapCell *cell)
{
  return MAX (g_bit_nth_msf (cell->limiters, -1), 0);
}

static WfTile
get_tile (const WfArch *arch, const WfMapCell *cell, WfColoring coloring)
{
  const double percent = wf_occupancy_percent (arch, cell->warps);
  WfTile tile = { .blocked = cell->blocks == 0 };

  if (tile.blocked)
    return tile;
  if (coloring == WF_COLORING_OCCUPANCY)
    {
      tile.color = wf_rgb_for_fraction (percent / 100);
      g_strlcpy (tile.label, WF_NUMBER (percent, 0), sizeof tile.label);
    }
  else
    {
      tile.color = wf_rgb_for_category (get_limiter (cell));
      tile.label[0] = resource_letters[get_limiter (cell)];
    }
  return tile;
}

static void
add_column (WfChart *self, const WfMap *map, int column, WfColoring coloring)
{
  WfTile *last = NULL;

  for (int row = 0; row < map->rows; row++)
    {
      const int value = map->range.first + row * map->range.step;
      WfTile tile
          = get_tile (self->row.target.arch, &map->cells[row * map->columns + column], coloring);

      if (last == NULL || last->color != tile.color || last->blocked != tile.blocked)
        {
          tile.left = (column + 0.5) * WF_WARP_SIZE;
          tile.right = tile.left + WF_WARP_SIZE;
          tile.bottom = last != NULL ? last->top : self->y.min;
          g_array_append_val (self->tiles, tile);
          last = &g_array_index (self->tiles, WfTile, self->tiles->len - 1);
        }
      last->top = row + 1 < map->rows ? value + map->range.step / 2.0 : self->y.max;
    }
}

static void
add_map_keys (WfChart *self, const WfMap *map, WfColoring coloring)
{
  guint limiters = 0;

  for (int i = 0; i < map->rows * map->columns; i++)
    if (map->cells[i].blocks > 0)
      limiters |= 1U << get_limiter (&map->cells[i]);

  wf_chart_add_key (self, WF_SYMBOL_CURRENT, 0, "Current");
  if (coloring == WF_COLORING_OCCUPANCY)
    for (int percent = 25; percent <= 100; percent += 25)
      wf_chart_add_key (self, WF_SYMBOL_SWATCH, wf_rgb_for_fraction (percent / 100.0),
                        WF_PERCENT (percent));
  else
    for (WfResource resource = 0; resource < WF_N_RESOURCES; resource++)
      if (limiters & (1U << resource))
        {
          g_autofree char *label = g_strdup_printf ("%c: %s", resource_letters[resource],
                                                    wf_resource_get_label (resource));

          wf_chart_add_key (self, WF_SYMBOL_SWATCH, wf_rgb_for_category (resource), label);
        }
  wf_chart_add_key (self, WF_SYMBOL_BLOCKED, 0, "Cannot launch");
}

/* In words, a map is how far each of the usual block sizes keeps its highest occupancy. */
static void
describe_map (WfChart *self, const WfMap *map)
{
  WfPoint at = self->current;
  g_autofree char *here = wf_launch_chart_dup_readout (self, &at);

  g_string_printf (self->description, "Predicted. Now at %s.", here);
  g_string_replace (self->description, "\n", ": ", 0);
  for (int warps = 1; warps <= map->columns; warps *= 2)
    {
      const WfMapCell *cells = &map->cells[warps - 1];
      int row = 0;

      while (row + 1 < map->rows && cells[(row + 1) * map->columns].warps == cells[0].warps)
        row++;
      g_string_append_printf (
          self->description, " %s: %s up to %s.", WF_PLURAL (warps * WF_WARP_SIZE, "thread"),
          WF_PERCENT (wf_occupancy_percent (self->row.target.arch, cells[0].warps)),
          WF_PLURAL (map->range.first + row * map->range.step, axes[self->y_axis].unit));
    }
}

WfChart *
wf_map_chart_new (const WfRow *row, WfAxis axis, WfColoring coloring)
{
  const WfArch *arch = row->target.arch;
  g_autofree WfMap *map = wf_map_new (arch, &row->demand, axis);
  WfChart *self
      = new_chart (coloring == WF_COLORING_OCCUPANCY ? "Occupancy" : "Limiter", row,
                   wf_axis_get_scale (WF_AXIS_THREADS, arch), wf_axis_get_scale (axis, arch));

  self->x_axis = WF_AXIS_THREADS;
  self->y_axis = axis;
  self->x.title = axes[WF_AXIS_THREADS].title;
  self->y.title = axes[axis].title;
  self->x.min = WF_WARP_SIZE / 2.0;
  self->x.max += WF_WARP_SIZE / 2.0;
  self->current = (WfPoint){ row->demand.threads, wf_demand_get (&row->demand, axis) };
  for (int column = 0; column < map->columns; column++)
    add_column (self, map, column, coloring);
  wf_chart_add_mark (self, WF_SYMBOL_CURRENT, self->current.x, self->current.y);
  add_map_keys (self, map, coloring);
  describe_map (self, map);
  return self;
}

static void
move (WfRow *row, WfAxis axis, double value, GString *text)
{
  row->demand = wf_demand_with (&row->demand, axis, (int)MIN (value, G_MAXINT));
  g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "",
                          WF_PLURAL ((gint64)value, axes[axis].unit));
}

char *
wf_launch_chart_dup_readout (const WfChart *self, WfPoint *at)
{
  const gboolean is_map = self->y.stops.step > 0;
  GString *text = g_string_new (NULL);
  g_autofree char *summary = NULL;
  WfRow row = self->row;

  move (&row, self->x_axis, at->x, text);
  if (is_map)
    move (&row, self->y_axis, at->y, text);
  wf_occupancy_compute (row.target.arch, &row.demand, &row.occupancy);
  if (!is_map)
    at->y = wf_curve_chart_get_height (self, row.occupancy.warps);

  summary = wf_row_dup_summary (&row);
  g_string_append_printf (text, "\n%s", summary);
  return g_string_free (text, FALSE);
}
