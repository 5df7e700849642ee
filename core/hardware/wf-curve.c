#include "hardware/wf-curve.h"

#include <string.h>

WfRange
wf_axis_get_range (WfAxis axis, const WfArch *arch)
{
  switch (axis)
    {
    case WF_AXIS_THREADS:
      return (WfRange){ WF_WARP_SIZE, arch->max_threads_per_block, WF_WARP_SIZE };
    case WF_AXIS_REGISTERS:
      return (WfRange){ 1, arch->max_registers_per_thread, 1 };
    case WF_AXIS_SHARED:
      return (WfRange){ 0, arch->optin_max_shared_per_block, arch->shared_alloc_unit };
    default:
      return (WfRange){ 0, WF_MAX_BARRIERS, 1 };
    }
}

gint64
wf_demand_get (const WfDemand *demand, WfAxis axis)
{
  switch (axis)
    {
    case WF_AXIS_THREADS:
      return demand->threads;
    case WF_AXIS_REGISTERS:
      return demand->registers;
    case WF_AXIS_SHARED:
      return wf_demand_get_shared (demand);
    default:
      return demand->barriers;
    }
}

WfDemand
wf_demand_with (const WfDemand *demand, WfAxis axis, int value)
{
  WfDemand changed = *demand;

  switch (axis)
    {
    case WF_AXIS_THREADS:
      changed.threads = value;
      changed.shape = (WfShape){ 0 };
      break;
    case WF_AXIS_REGISTERS:
      changed.registers = value;
      break;
    case WF_AXIS_SHARED:
      changed.static_smem = MIN (demand->static_smem, value);
      value -= changed.static_smem;
      changed.smem_per_thread = MIN (demand->smem_per_thread, value / MAX (demand->threads, 1));
      changed.dynamic_smem = value - changed.smem_per_thread * demand->threads;
      break;
    default:
      changed.barriers = value;
    }
  return changed;
}

GArray *
wf_curve_new (const WfArch *arch, const WfDemand *demand, WfAxis axis)
{
  /* Try every block size, because per-thread shared memory and launch bounds can change the result
   * between two multiples of 32. */
  const WfRange range = axis == WF_AXIS_THREADS ? (WfRange){ 1, arch->max_threads_per_block, 1 }
                                                : wf_axis_get_range (axis, arch);
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (WfStep));
  WfStep *step = NULL;

  for (int first = range.first, last = first; first <= range.last;
       first = last + 1, last = MIN (last + range.step, range.last))
    {
      const WfDemand trial = wf_demand_with (demand, axis, last);
      WfOccupancy result;

      wf_occupancy_compute (arch, &trial, &result);
      if (step == NULL || step->blocks != result.blocks || step->warps != result.warps
          || step->limiters != result.limiters)
        {
          g_array_set_size (steps, steps->len + 1);
          step = &g_array_index (steps, WfStep, steps->len - 1);
          *step = (WfStep){ first, last, result.blocks, result.warps, result.limiters };
        }
      step->last = last;
    }
  return steps;
}

static void
fill_row (WfMapCell *cells, int columns, const WfArch *arch, const WfDemand *demand, WfAxis axis,
          int value)
{
  for (int column = 0; column < columns; column++)
    {
      const WfDemand sized = wf_demand_with (demand, WF_AXIS_THREADS, (column + 1) * WF_WARP_SIZE);
      const WfDemand trial = wf_demand_with (&sized, axis, value);
      WfOccupancy result;

      wf_occupancy_compute (arch, &trial, &result);
      cells[column] = (WfMapCell){ result.blocks, result.warps, result.limiters };
    }
}

/* Computes a row from the previous one: more registers can only lower the block count, and affect
 * no other limit. Registers are allocated in units, so most rows are plain copies. */
static void
derive_row (WfMapCell *cells, int columns, const WfArch *arch, int registers)
{
  memcpy (cells, cells - columns, sizeof (WfMapCell) * columns);
  if (wf_registers_per_warp (arch, registers) == wf_registers_per_warp (arch, registers - 1))
    return;

  for (int column = 0; column < columns; column++)
    {
      const int limit = wf_registers_get_limit (arch, registers, column + 1);

      if (limit < cells[column].blocks)
        cells[column] = (WfMapCell){ limit, limit * (column + 1) };
      if (limit == cells[column].blocks)
        cells[column].limiters |= 1U << WF_RESOURCE_REGISTERS;
    }
}

WfMap *
wf_map_new (const WfArch *arch, const WfDemand *demand, WfAxis axis)
{
  WfRange range = wf_axis_get_range (axis, arch);
  const int columns = arch->max_threads_per_block / WF_WARP_SIZE;
  WfMap *map;
  int rows;

  /* A screen cannot show more rows than one per KiB. */
  if (axis == WF_AXIS_SHARED)
    range.step = MAX (range.step, 1024);
  rows = (range.last - range.first) / range.step + 1;
  map = g_malloc (sizeof *map + sizeof (WfMapCell) * rows * columns);
  map->range = range;
  map->columns = columns;
  map->rows = rows;

  for (int row = 0; row < rows; row++)
    {
      const int value = range.first + row * range.step;

      if (axis == WF_AXIS_REGISTERS && row > 0)
        derive_row (&map->cells[row * columns], columns, arch, value);
      else
        fill_row (&map->cells[row * columns], columns, arch, demand, axis, value);
    }
  return map;
}
