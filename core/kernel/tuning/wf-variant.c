#include "kernel/tuning/wf-variant.h"

#include "base/wf-numbers.h"

const char *
wf_variant_result_get_key (WfVariantResult self)
{
  static const char *const keys[WF_N_VARIANT_RESULTS]
      = { "identical", "close", "differs", "refused", "faulted", "timed_out", "not_built" };

  return keys[self];
}

const char *
wf_grid_rule_get_key (WfGridRule self)
{
  static const char *const keys[WF_N_GRID_RULES] = { "kept", "divided", "rounded_up", "per_sm" };

  return keys[self];
}

int
wf_variants_compare_times (gconstpointer first, gconstpointer second)
{
  const gint64 a = ((const WfVariant *)first)->median_ns;
  const gint64 b = ((const WfVariant *)second)->median_ns;

  return WF_COMPARE (a, b);
}

gboolean
wf_dimensions_equal (const WfDimensions *a, const WfDimensions *b)
{
  return wf_shape_equal (a->block, b->block) && wf_shape_equal (a->grid, b->grid);
}

gboolean
wf_variant_same_build (const WfVariant *a, const WfVariant *b)
{
  return wf_register_cap_equal (a->cap, b->cap);
}

gboolean
wf_variant_same_launch (const WfVariant *a, const WfVariant *b)
{
  return wf_dimensions_equal (&a->dimensions, &b->dimensions) && wf_variant_same_build (a, b)
         && a->dynamic_smem == b->dynamic_smem && a->carveout_percent == b->carveout_percent;
}

int
wf_dimensions_get_step (const WfDimensions *self, int axis)
{
  return wf_shape_get_side (self->block, self->is_crossed && axis < 2 ? 1 - axis : axis);
}

gint64
wf_dimensions_count_threads (const WfDimensions *self, int axis)
{
  return (gint64)wf_shape_get_side (self->grid, axis) * wf_dimensions_get_step (self, axis);
}

char *
wf_dimensions_dup_rule (const WfDimensions *self, int axis, const char *threads, WfFacts facts)
{
  const int step = wf_dimensions_get_step (self, axis);

  if (step == 1)
    return g_strdup (threads);
  if (self->rule == WF_GRID_DIVIDED && !(facts & WF_FACT_BOUNDS_CHECK))
    return g_strdup_printf ("%s / %d", threads, step);
  return g_strdup_printf ("(%s + %d) / %d", threads, step - 1, step);
}
