#include "advice/wf-steps.h"

static const WfResource resource_of[WF_N_AXES] = {
  [WF_AXIS_REGISTERS] = WF_RESOURCE_REGISTERS,
  [WF_AXIS_SHARED] = WF_RESOURCE_SHARED_MEMORY,
  [WF_AXIS_BARRIERS] = WF_RESOURCE_BARRIERS,
};

/* Whether the axis's own resource allows @blocks when the axis is at @value. */
static gboolean
allows (const WfArch *arch, const WfDemand *demand, WfAxis axis, int value, int blocks)
{
  const WfDemand trial = wf_demand_with (demand, axis, value);
  WfOccupancy result;

  wf_occupancy_compute (arch, &trial, &result);
  return result.limits[resource_of[axis]] >= blocks;
}

/* Finds the largest value that allows @blocks, by bisection between @good (assumed to allow them)
 * and @bad (assumed not to). The axis must be one on which a larger value never allows more
 * blocks. */
static int
bisect (const WfArch *arch, const WfDemand *demand, WfAxis axis, int good, int bad, int blocks)
{
  while (bad - good > 1)
    {
      const int middle = good + (bad - good) / 2;

      *(allows (arch, demand, axis, middle, blocks) ? &good : &bad) = middle;
    }
  return good;
}

/* With a carve-out, a block that needs more shared memory can make the SM select a larger
 * carve-out, which may allow more blocks. */
static gboolean
is_monotonic (const WfDemand *demand, WfAxis axis)
{
  return axis != WF_AXIS_SHARED
         || (!wf_demand_has_preference (demand) && demand->carveout_bytes == WF_UNKNOWN);
}

/* The nearest value below the launch's that allows @blocks, or WF_UNKNOWN. */
static int
find_below (const WfArch *arch, const WfDemand *demand, WfAxis axis, int blocks)
{
  const WfRange range = wf_axis_get_range (axis, arch);
  const int current = (int)wf_demand_get (demand, axis);
  int value;

  if (is_monotonic (demand, axis))
    value = bisect (arch, demand, axis, range.first - 1, current, blocks);
  else
    for (value = current / range.step * range.step; value >= range.first; value -= range.step)
      if (allows (arch, demand, axis, value, blocks))
        break;
  return value >= range.first ? value : WF_UNKNOWN;
}

/* How far the launch's value can rise with @blocks allowed all the way. */
static int
find_slack (const WfArch *arch, const WfDemand *demand, WfAxis axis, int blocks)
{
  const WfRange range = wf_axis_get_range (axis, arch);
  const int current = (int)wf_demand_get (demand, axis);
  int value = current;

  if (is_monotonic (demand, axis))
    return bisect (arch, demand, axis, current, range.last + 1, blocks) - current;
  for (int next = (current / range.step + 1) * range.step;
       allows (arch, demand, axis, next, blocks); next += range.step)
    value = next;
  return value - current;
}

int
wf_bounds_get_register_cap (const WfArch *arch, int threads, int blocks)
{
  const WfDemand demand = WF_DEMAND (.threads = threads);
  WfArch as_compiler_sees = *arch;

  if (wf_occupancy_blocks (arch, &demand) < blocks)
    return 0;
  /* ptxas computes the cap with the warp granularity of the driver's launch check. On compute
   * capability 6.0 that is coarser than the granularity of allocation. */
  as_compiler_sees.warp_alloc_granularity = arch->launch_warp_granularity;
  return bisect (&as_compiler_sees, &demand, WF_AXIS_REGISTERS, 0,
                 arch->max_registers_per_thread + 1, blocks);
}

static void
find_next (const WfRow *row, WfSteps *steps)
{
  const WfArch *arch = row->target.arch;
  const int *limits = row->occupancy.limits;
  const int wanted = row->occupancy.blocks + 1;
  int values[WF_N_AXES];
  WfDemand next = row->demand;

  for (WfAxis axis = WF_AXIS_REGISTERS; axis < WF_N_AXES; axis++)
    {
      values[axis] = limits[resource_of[axis]] < wanted
                         ? find_below (arch, &row->demand, axis, wanted)
                         : WF_UNKNOWN;
      if (values[axis] != WF_UNKNOWN)
        next = wf_demand_with (&next, axis, values[axis]);
    }
  if (wf_occupancy_blocks (arch, &next) < wanted)
    return;

  steps->next_blocks = wf_occupancy_blocks (arch, &next);
  steps->next_registers = values[WF_AXIS_REGISTERS];
  steps->next_shared = values[WF_AXIS_SHARED];
  steps->next_barriers = values[WF_AXIS_BARRIERS];
}

WfSteps
wf_steps_find_next (const WfRow *row)
{
  WfSteps steps = { WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN };

  if (wf_row_launches (row))
    find_next (row, &steps);
  return steps;
}

WfSteps
wf_steps_find (const WfRow *row)
{
  WfSteps steps = wf_steps_find_next (row);
  const WfArch *arch = row->target.arch;

  if (!wf_row_launches (row))
    return steps;
  if (row->launch->build.registers != WF_UNKNOWN)
    steps.slack_registers
        = find_slack (arch, &row->demand, WF_AXIS_REGISTERS, row->occupancy.blocks);
  steps.slack_shared = find_slack (arch, &row->demand, WF_AXIS_SHARED, row->occupancy.blocks);
  return steps;
}

/* A tuning has already timed the register caps that it could compile. */
static gboolean
is_left_open (const WfSteps *self, const WfTuning *tuning)
{
  WF_FOREACH (const WfVariant, variant, tuning->variants)
    if (wf_variant_is_rebuilt (variant) && self->next_shared == WF_UNKNOWN)
      return FALSE;
  return tuning->outcome == WF_TUNING_NO_GAIN && tuning->bottleneck == WF_BOTTLENECK_OCCUPANCY;
}

gboolean
wf_steps_are_advised (const WfSteps *self, const WfRow *row)
{
  const WfTuning *tuning = wf_launch_get_tuning (row->launch, row->target.arch);

  return self->next_blocks != WF_UNKNOWN && (tuning == NULL || is_left_open (self, tuning))
         && wf_row_get_grid (row).waves != 1
         && (self->next_registers == WF_UNKNOWN || !wf_launch_spills (row->launch));
}
