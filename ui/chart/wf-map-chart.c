#include "chart/wf-map-chart.h"

#include "chart/wf-launch-chart.h"

/* The letters that name the resources on a map. */
static const char resource_letters[WF_N_RESOURCES] = { 'W', 'B', 'R', 'S', 'X', 'C', 'T' };

/* If several resources limit a cell, the map shows the last in WfResource's order, because the
 * later ones are those that the kernel can change. */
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
  WF_FOREACH (const WfTile, tile, self->tiles)
    if (tile->blocked)
      wf_chart_add_key (self, WF_SYMBOL_BLOCKED, 0, "Cannot launch");
}

/* Describes the map for screen readers: for each of the usual block sizes, how far along the y axis
 * it keeps its highest occupancy. */
static void
describe_map (WfChart *self, const WfMap *map, WfRange shown)
{
  WfPoint at = self->current;
  g_autofree char *here = wf_launch_chart_dup_readout (self, &at);

  g_string_printf (self->description, "Predicted. Now at %s.", here);
  g_string_replace (self->description, "\n", ": ", 0);
  for (int warps = shown.first + 1; warps <= shown.last + 1; warps *= 2)
    {
      const WfMapCell *cells = &map->cells[warps - 1];
      int row = 0;

      while (row + 1 < map->rows && cells[(row + 1) * map->columns].warps == cells[0].warps)
        row++;
      g_string_append_printf (
          self->description, " %s: %s up to %s.", WF_PLURAL (warps * WF_WARP_SIZE, "thread"),
          WF_PERCENT (wf_occupancy_percent (self->row.target.arch, cells[0].warps)),
          WF_PLURAL (map->range.first + row * map->range.step, wf_axis_get_unit (self->y_axis)));
    }
}

/* The range of columns to show: all in which anything launches, and the column of @threads. A
 * launch bound would otherwise leave most of the map empty. */
static WfRange
find_live_columns (const WfMap *map, int threads)
{
  const int own = CLAMP ((threads - 1) / WF_WARP_SIZE, 0, map->columns - 1);
  WfRange live = { map->columns, -1 };

  for (int i = 0; i < map->rows * map->columns; i++)
    if (map->cells[i].blocks > 0)
      live = (WfRange){ MIN (live.first, i % map->columns), MAX (live.last, i % map->columns) };
  if (live.last < 0)
    return (WfRange){ 0, map->columns - 1 };
  return (WfRange){ MIN (live.first, own), MAX (live.last, own) };
}

WfChart *
wf_map_chart_new (const WfRow *row, WfAxis axis, WfColoring coloring)
{
  const WfArch *arch = row->target.arch;
  g_autofree WfMap *map = wf_map_new (arch, &row->demand, axis);
  const WfRange shown = find_live_columns (map, row->demand.threads);
  WfChart *self = wf_launch_chart_new (coloring == WF_COLORING_OCCUPANCY ? "Occupancy" : "Limiter",
                                       row, wf_axis_get_scale (WF_AXIS_THREADS, arch),
                                       wf_axis_get_scale (axis, arch));

  self->x_axis = WF_AXIS_THREADS;
  self->y_axis = axis;
  self->x.title = shown.last < map->columns - 1 || shown.first > 0
                      ? "Threads per block: no other size can launch"
                      : wf_axis_get_title (WF_AXIS_THREADS);
  self->y.title = wf_axis_get_title (axis);
  self->x.min = (shown.first + 0.5) * WF_WARP_SIZE;
  self->x.max = (shown.last + 1.5) * WF_WARP_SIZE;
  self->x.stops.first = (shown.first + 1) * WF_WARP_SIZE;
  self->x.stops.last = (shown.last + 1) * WF_WARP_SIZE;
  self->current = (WfPoint){ row->demand.threads, wf_demand_get (&row->demand, axis) };
  for (int column = shown.first; column <= shown.last; column++)
    add_column (self, map, column, coloring);
  describe_map (self, map, shown);
  wf_launch_chart_add_point (self, TRUE);
  add_map_keys (self, map, coloring);
  return self;
}
