#include "chart/wf-bounds-chart.h"

#include "tune/wf-bounds.h"

static gint64
get_spill_bytes (const WfBoundsStep *step)
{
  return MAX (step->spill_stores, 0) + MAX (step->spill_loads, 0);
}

static void
add_step (WfChart *self, const WfBoundsStep *step, const WfArch *arch)
{
  const double percent = wf_occupancy_percent (arch, step->warps);
  const gboolean as_written = step->min_blocks == 0;
  const WfSymbol symbol = as_written      ? WF_SYMBOL_CURRENT
                          : step->is_free ? WF_SYMBOL_RECOMMENDED
                                          : WF_SYMBOL_DOT;
  WfMark *mark = wf_chart_add_mark (self, symbol, percent, get_spill_bytes (step));

  mark->joined = self->marks->len > 1;
  mark->label = g_strdup (WF_COUNT (step->registers));
  mark->readout
      = g_strdup_printf ("%s: %s, %s, %s spilled", WF_PLURAL (step->registers, "register"),
                         WF_PLURAL (step->blocks, "block"), WF_PERCENT (percent),
                         WF_PLURAL (get_spill_bytes (step), "byte"));
  g_string_append_printf (self->description, " %s.", mark->readout);
  wf_chart_add_key (self, symbol, 0,
                    as_written      ? "As written"
                    : step->is_free ? "No new spills"
                                    : "Register cap");
}

/* Sorts by occupancy, and then from the most registers to the fewest. That is the order in which a
 * tightening cap reaches the steps. */
static int
compare_steps (gconstpointer first, gconstpointer second)
{
  const WfBoundsStep *a = first, *b = second;

  return a->warps != b->warps ? a->warps - b->warps : (int)(b->registers - a->registers);
}

WfChart *
wf_bounds_chart_new (const GArray *steps, const WfArch *arch)
{
  const WfScale occupancy
      = { 0, 100, WF_TICKS_PERCENT, "Occupancy, with registers beside each point" };
  g_autoptr (GArray) sorted = g_array_copy ((GArray *)steps);
  gint64 most = 10;
  WfChart *self;

  WF_FOREACH (const WfBoundsStep, step, steps)
    most = MAX (most, get_spill_bytes (step));
  self = wf_chart_new ("Spills against occupancy", occupancy, wf_scale_fit (most, "Bytes spilled"));
  g_string_assign (self->description, "Recompiled under register caps.");
  g_array_sort (sorted, compare_steps);
  WF_FOREACH (const WfBoundsStep, step, sorted)
    add_step (self, step, arch);
  return self;
}
