#include "input/wf-old-tunings.h"

#include "kernel/wf-freedom.h"

#include <math.h>

static gboolean
is_faster (const WfLaunch *launch)
{
  return launch->tuning != NULL && launch->tuning->outcome == WF_TUNING_FASTER;
}

/* Whether the block of the @tuning is proved for @other, at its own total of threads. */
static gboolean
suits_launch (const WfTuning *tuning, const WfLaunch *other)
{
  const WfLaunchConfig *config = &other->config;
  const WfDimensions *best = &tuning->best.dimensions;
  const WfDimensions own
      = { wf_launch_config_get_block (config), config->grid_shape, .is_crossed = best->is_crossed };

  if (wf_dimensions_equal (best, &tuning->original.dimensions))
    return TRUE;
  if (wf_build_get_freedom (&other->build) != WF_FREEDOM_FREE || own.grid.x <= 0
      || !wf_shape_equal (own.block, tuning->original.dimensions.block)
      || wf_shape_count_axes (own.grid) > wf_shape_count_axes (tuning->original.dimensions.grid)
      || (best->rule != WF_GRID_DIVIDED && best->rule != WF_GRID_ROUNDED_UP))
    return FALSE;
  for (int axis = 0; axis < 3; axis++)
    if (wf_dimensions_count_threads (&own, axis) % wf_dimensions_get_step (best, axis) != 0)
      return FALSE;
  return TRUE;
}

/* The variant of @other's tuning that has the same edit as @best and was timed, or NULL. */
static const WfVariant *
find_same_edit (const WfLaunch *other, const WfVariant *best)
{
  for (guint i = 0; other->tuning != NULL && i < other->tuning->variants->len; i++)
    {
      const WfVariant *variant = &g_array_index (other->tuning->variants, WfVariant, i);

      if (variant->median_ns > 0 && other->tuning->original.median_ns > 0
          && wf_variant_same_build (variant, best)
          && variant->carveout_percent == best->carveout_percent
          && variant->dimensions.rule == best->dimensions.rule
          && wf_shape_equal (variant->dimensions.block, best->dimensions.block))
        return variant;
    }
  return NULL;
}

static double
find_saved_ns (const WfLaunch *launch, double speedup)
{
  return (double)MAX (launch->timing.time_ns, 0) * (1 - 1 / speedup);
}

static double
get_speedup (const WfLaunch *launch, const WfVariant *variant)
{
  return (double)launch->tuning->original.median_ns / (double)variant->median_ns;
}

/* What the edit of @lead saves in all the @launches, or 0 if it may not suit one. */
static double
rate (const WfLaunch *lead, const WfDefinition *launches)
{
  const WfVariant *best = &lead->tuning->best;
  double saved_ns = find_saved_ns (lead, lead->tuning->speedup);

  WF_FOREACH_PTR (const WfLaunch, other, launches)
    {
      const WfVariant *same = find_same_edit (other, best);
      const gboolean needs_timing = other->build.name != lead->build.name
                                    && (is_faster (other) || wf_variant_is_rebuilt (best));

      if (other != lead && (!suits_launch (lead->tuning, other) || (needs_timing && same == NULL)))
        return 0;
      saved_ns
          += other != lead && same != NULL ? find_saved_ns (other, get_speedup (other, same)) : 0;
    }
  return saved_ns;
}

/* The @variant was timed only roughly, so it has no interval. */
static void
adopt (WfLaunch *launch, WfVariant variant, const WfTuning *lead, WfLaunchList *list)
{
  WfTuning *tuning = wf_launch_unshare_tuning (launch, list);

  wf_tuning_withdraw (tuning, WF_REASON_NONE);
  tuning->best = variant;
  tuning->speedup = get_speedup (launch, &variant);
  tuning->evidence = lead->evidence;
  tuning->patch = lead->patch != NULL ? g_ptr_array_ref (lead->patch) : NULL;
  wf_tuning_conclude (
      tuning, WF_TUNING_FASTER,
      WF_REASON (WF_REASON_BEST_FOR_ALL, { tuning->original.median_ns, variant.median_ns,
                                           tuning->evidence == WF_EVIDENCE_PROVED }));
}

static gboolean
is_old (const WfLaunch *launch)
{
  return is_faster (launch) && isnan (launch->tuning->saved_ns);
}

void
wf_old_tunings_migrate (const WfDefinition *launches, WfLaunchList *list)
{
  const WfLaunch *lead = NULL;
  gboolean has_old = FALSE;
  double most_ns = 0;

  WF_FOREACH_PTR (const WfLaunch, launch, launches)
    {
      const double saved_ns = !is_old (launch)    ? 0
                              : launches->len > 1 ? rate (launch, launches)
                                                  : 1;

      has_old |= is_old (launch);
      lead = saved_ns > most_ns ? launch : lead;
      most_ns = fmax (most_ns, saved_ns);
    }
  if (has_old && lead == NULL)
    wf_definition_withdraw (launches, list, WF_REASON_CHECKED_ON_ONE);
  for (guint i = 0; i < launches->len && lead != NULL; i++)
    {
      WfLaunch *launch = launches->pdata[i];
      const WfVariant *same = launch != lead ? find_same_edit (launch, &lead->tuning->best) : NULL;
      WfTuning *tuning;

      if (same != NULL
          && !(is_faster (launch) && wf_variant_same_launch (same, &launch->tuning->best)))
        adopt (launch, *same, lead->tuning, list);
      tuning = is_faster (launch) ? wf_launch_unshare_tuning (launch, list) : NULL;
      if (tuning != NULL)
        tuning->saved_ns = find_saved_ns (launch, tuning->speedup);
    }
}
