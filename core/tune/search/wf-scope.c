#include "tune/search/wf-scope.h"

#include "kernel/wf-launch-target.h"

/* What a register limit does to one instance says little of another. So none is offered if the
 * instances that are not replayed take more than this share of the time. */
#define MAX_UNTIMED_SHARE 0.1

/* A launch whose block was not recorded may have had the largest that any GPU allows. */
#define MAX_THREADS 1024

/* Launches with blocks of one size are edited together, so a bound need only suit their new block.
 * Where the sizes differ, it leaves room for each, as it does for each instance's own bound. */
static int
find_least_bound (const WfDefinition *definition)
{
  gint64 least = G_MAXINT, most = 0, own = 0;

  WF_FOREACH_PTR (const WfLaunch, launch, definition)
    {
      const gint64 threads = launch->config.threads > 0 ? launch->config.threads : MAX_THREADS;

      least = MIN (least, launch->config.threads);
      most = MAX (most, threads);
      own = MAX (own, launch->build.max_threads);
    }
  return (int)MIN (MAX (own, least < most ? most : 0), G_MAXINT);
}

WfScope *
wf_scope_new (const WfDefinition *definition, const WfCatalog *catalog)
{
  const int least_bound = find_least_bound (definition);
  WfScope *self = g_array_new (FALSE, FALSE, sizeof (WfScopedLaunch));

  WF_FOREACH_PTR (const WfLaunch, launch, definition)
    {
      const WfConstraints constraints = wf_constraints_find (launch, &(WfConstraintInputs){ 0 });
      const WfScopedLaunch scoped
          = { { launch, wf_launch_get_target (launch, catalog).arch, .least_bound = least_bound },
              constraints.evidence == WF_EVIDENCE_PROVED ? constraints : (WfConstraints){ 0 } };

      g_array_append_val (self, scoped);
    }
  return self;
}

static gboolean
carry_dimensions (WfDimensions *dimensions, const WfSearchSpace *to,
                  const WfConstraints *constraints)
{
  const WfDimensions own = wf_search_space_get_original (to).dimensions;
  const gboolean keeps_block = wf_shape_equal (dimensions->block, own.block);

  if (to->arch == NULL || own.grid.x <= 0 || own.block.x <= 0
      || wf_search_space_count_blocks (to, dimensions->block) == 0
      || (!keeps_block && constraints->is_crossed != dimensions->is_crossed))
    return FALSE;
  for (int axis = 0; axis < 3; axis++)
    if (wf_shape_get_side (dimensions->block, axis) != wf_shape_get_side (own.block, axis)
        && !constraints->is_free[axis])
      return FALSE;
  if (dimensions->rule == WF_GRID_PER_SM)
    return constraints->may_stride && wf_shape_count_axes (own.grid) == 1
           && (constraints->may_add
               || dimensions->grid.x * wf_shape_get_volume (dimensions->block)
                      <= wf_launch_config_get_total_threads (&to->launch->config));
  dimensions->grid = own.grid;
  if (dimensions->rule == WF_GRID_KEPT)
    return keeps_block || constraints->keeps_grid;
  return (keeps_block || !constraints->keeps_grid)
         && wf_search_space_cover (to, constraints, dimensions);
}

gboolean
wf_variant_carry (const WfVariant *variant, const WfSearchSpace *from, const WfSearchSpace *to,
                  const WfConstraints *constraints, WfVariant *out)
{
  const WfVariant original = wf_search_space_get_original (from);

  *out = wf_search_space_get_original (to);
  out->cap = variant->cap;
  if (wf_variant_is_rebuilt (variant))
    out->registers = WF_UNKNOWN;
  if (variant->carveout_percent != original.carveout_percent)
    out->carveout_percent = variant->carveout_percent;
  if (variant->cap.spills_to_shared && out->dynamic_smem != 0)
    return FALSE;
  if (wf_dimensions_equal (&variant->dimensions, &original.dimensions))
    return TRUE;
  out->dimensions = variant->dimensions;
  /* The edit multiplies the shared memory by one ratio, so the blocks must be alike. */
  if (variant->dynamic_smem != original.dynamic_smem
      && (to->arch == NULL || to->launch->config.threads != from->launch->config.threads
          || !constraints->scales_shared || !wf_search_space_scale_shared (to, out)))
    return FALSE;
  return from->launch == to->launch || carry_dimensions (&out->dimensions, to, constraints);
}

/* The hottest launch of the instances that are not replayed, if those take too much of the time. */
static const WfLaunch *
find_untimed_instance (const WfScope *self)
{
  g_autoptr (GHashTable) replayed = g_hash_table_new (NULL, NULL);
  const WfLaunch *hottest = NULL;
  double all_ns = 0, untimed_ns = 0;

  WF_FOREACH (const WfScopedLaunch, scoped, self)
    if (scoped->is_replayed)
      g_hash_table_add (replayed, (gpointer)scoped->space.launch->build.name);
  WF_FOREACH (const WfScopedLaunch, scoped, self)
    {
      const WfLaunch *launch = scoped->space.launch;
      const double time_ns = (double)MAX (launch->timing.time_ns, 0);

      all_ns += time_ns;
      if (g_hash_table_contains (replayed, launch->build.name))
        continue;
      untimed_ns += time_ns;
      hottest = hottest != NULL ? hottest : launch;
    }
  return untimed_ns > MAX_UNTIMED_SHARE * all_ns ? hottest : NULL;
}

const WfLaunch *
wf_scope_find_obstacle (const WfScope *self, const WfVariant *variant, const WfSearchSpace *from,
                        const WfConstraints *constraints)
{
  const gboolean recompiles = wf_variant_is_rebuilt (variant);
  const gboolean changes_occupancy
      = recompiles
        || variant->carveout_percent != wf_search_space_get_original (from).carveout_percent;

  WF_FOREACH (const WfScopedLaunch, launch, self)
    {
      WfVariant carried;

      /* A cooperative grid must fit on the GPU at once, which only a replay shows. */
      if (!wf_variant_carry (variant, from, &launch->space,
                             launch->is_replayed ? constraints : &launch->proved, &carried)
          || (changes_occupancy && !launch->is_replayed
              && launch->space.launch->config.cooperative > 0))
        return launch->space.launch;
    }
  return recompiles ? find_untimed_instance (self) : NULL;
}
