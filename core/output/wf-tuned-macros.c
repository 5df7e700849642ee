#include "output/wf-views.h"

static const char axes[] = "XYZ";

void
wf_block_macros_append (GString *out, const char *prefix, const char *suffix, WfShape block)
{
  for (int axis = 0; axis < 3; axis++)
    g_string_append_printf (out, "#define %s_BLOCK_%c%s %d\n", prefix, axes[axis], suffix,
                            wf_shape_get_side (block, axis));
}

static void
append_side (GString *out, const char *prefix, const WfLaunch *launch, int axis)
{
  const WfTuning *tuning = launch->tuning;
  const WfDimensions *after = &tuning->best.dimensions;
  const WfDimensions before
      = { tuning->original.dimensions.block, .is_crossed = after->is_crossed };
  g_autofree char *rule = wf_dimensions_dup_rule (after, axis, "(n)", launch->build.facts);
  const gboolean covers = after->rule == WF_GRID_DIVIDED || after->rule == WF_GRID_ROUNDED_UP;

  g_string_append_printf (out, "#define %s_GRID_%c %d\n", prefix, axes[axis],
                          wf_shape_get_side (after->grid, axis));
  if (after->rule == WF_GRID_PER_SM && axis == 0)
    g_string_append_printf (out, "#define %s_GRID_PER_SM %d\n", prefix, after->blocks_per_sm);
  else if (covers && wf_dimensions_get_step (&before, axis) != wf_dimensions_get_step (after, axis))
    g_string_append_printf (out, "#define %s_GRID_%c_FOR(n) (%s) /* for n threads%s */\n", prefix,
                            axes[axis], rule,
                            after->rule == WF_GRID_DIVIDED ? ", with no remainder" : "");
}

void
wf_tuned_macros_append (GString *out, const char *prefix, const WfLaunch *launch)
{
  const WfTuning *tuning = launch->tuning;
  const WfVariant *best = &tuning->best;
  g_autofree char *attribute = wf_register_cap_dup_attribute (best->cap, launch->build.max_cluster);

  g_string_append_printf (
      out, "/* Measured on sm_%d: %s times as fast with all of the following (%s). */\n",
      launch->config.gpu_cc, wf_word_fixed (tuning->speedup, 2).text,
      tuning->evidence == WF_EVIDENCE_PROVED ? "proved" : "tested on one input only");
  wf_block_macros_append (out, prefix, "", best->dimensions.block);
  for (int axis = 0; axis < 3; axis++)
    append_side (out, prefix, launch, axis);
  if (best->dynamic_smem != tuning->original.dynamic_smem)
    g_string_append_printf (out, "#define %s_DYNAMIC_SMEM %d\n", prefix, best->dynamic_smem);
  if (attribute != NULL)
    g_string_append_printf (out, "#define %s_LAUNCH_BOUNDS %s\n", prefix, attribute);
  if (best->cap.spills_to_shared)
    g_string_append_printf (out, "#define %s_SMEM_SPILLING %s\n", prefix,
                            WF_SMEM_SPILLING_STATEMENT);
  if (best->carveout_percent != tuning->original.carveout_percent)
    g_string_append_printf (out, "#define %s_CARVEOUT %d\n", prefix, best->carveout_percent);
}
