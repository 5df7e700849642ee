/* docs/block-size.md gives the rule in words. */

#include "advice/wf-size-rule.h"

#include "advice/wf-shapes.h"
#include "kernel/wf-freedom.h"

/* No GPU allows a longer block along z, or more blocks along the grid's y or z. */
#define MAX_BLOCK_Z 64
#define MAX_GRID_SIDE 65535

const char *
wf_size_basis_get_key (WfSizeBasis self)
{
  static const char *const keys[]
      = { NULL, "assumed", "vouched", "free", "required", "stated", "bound", "measured" };

  return keys[self];
}

static WfShape
make_block (int threads, WfShape shape)
{
  return shape.x > 0 || threads == 0 ? shape : (WfShape){ threads, 1, 1 };
}

static WfShape
get_stated_block (const WfLaunch *launch)
{
  WfShape shape;
  const int threads = wf_launch_get_stated_threads (launch, &shape);

  return make_block (threads, shape);
}

gboolean
wf_launch_may_be_serial (const WfLaunch *launch)
{
  const gint64 total = wf_launch_config_get_total_threads (&launch->config);

  return total != WF_UNKNOWN && total <= WF_WARP_SIZE;
}

static gboolean
must_keep_size (const WfLaunch *launch)
{
  return launch->build.required_threads > 0 || launch->config.any_size == FALSE
         || (wf_launch_may_be_serial (launch) && !wf_launch_is_calculation (launch));
}

gboolean
wf_launch_may_take_any_size (const WfLaunch *launch)
{
  if (must_keep_size (launch))
    return FALSE;
  if (wf_launch_is_calculation (launch) && launch->build.max_threads <= 0)
    return TRUE;
  return !(launch->build.facts & (WF_FACT_READ | WF_FACT_DEFERRED))
         && !wf_launch_was_traced (launch) && !wf_launch_was_measured (launch)
         && launch->build.barriers <= 0 && launch->build.static_smem <= 0
         && launch->config.dynamic_smem <= 0 && launch->config.smem_per_thread <= 0;
}

WfSizeRule
wf_size_rule_to_keep (const WfLaunch *launch)
{
  const WfDemand demand = wf_launch_get_demand (launch);
  const int stated = wf_launch_get_stated_threads (launch, NULL);

  if (demand.required_threads > 0)
    return (WfSizeRule){ WF_SIZE_REQUIRED,
                         make_block (demand.required_threads, demand.required_shape) };
  if (stated > 0 && (demand.max_threads == 0 || stated <= demand.max_threads))
    return (WfSizeRule){ WF_SIZE_STATED, get_stated_block (launch) };
  if (demand.max_threads > 0)
    return (WfSizeRule){ WF_SIZE_BOUND, { demand.max_threads, 1, 1 } };
  return (WfSizeRule){ WF_SIZE_UNKNOWN };
}

WfSizeRule
wf_size_rule_for_any_size (const WfLaunch *launch)
{
  WfSizeRule rule = { WF_SIZE_VOUCHED, get_stated_block (launch), { TRUE } };

  for (int axis = 1; axis < 3; axis++)
    rule.is_free[axis]
        = rule.own.x > 0 ? wf_shape_get_side (rule.own, axis) > 1
                         : (launch->build.facts & (WF_FACT_FREE (axis) | WF_FACT_TIED (axis))) != 0;
  return rule;
}

/* Whether a shorter block could need more blocks along y or z than a grid may have. */
static gboolean
may_outgrow_grid (WfFacts facts, WfShape block, WfShape grid)
{
  return ((facts & WF_FACT_ALONG_GRID_Y) && (gint64)grid.y * block.x / WF_WARP_SIZE > MAX_GRID_SIDE)
         || ((facts & WF_FACT_FREE_Y) && (gint64)grid.y * block.y > MAX_GRID_SIDE)
         || ((facts & WF_FACT_FREE_Z) && (gint64)grid.z * block.z > MAX_GRID_SIDE);
}

/* Whether enough is known of the launch of a free kernel to change its block. */
static gboolean
can_resize (const WfLaunch *launch)
{
  const WfFacts facts = launch->build.facts;
  WfShape shape;
  const int stated = wf_launch_get_stated_threads (launch, &shape);
  const gboolean is_flat = (facts & (WF_FACTS_FREE | WF_FACTS_TIED)) == WF_FACT_FREE_X;
  /* Only a trace or the source is sure to give the shape of every block that has one. */
  const gboolean knows_shape
      = shape.x > 0 || wf_launch_was_traced (launch) || (launch->site.file != NULL && stated > 0);

  if (stated == 0 && launch->config.total_threads == WF_UNKNOWN)
    return !(facts & WF_FACTS_TIED);
  return (is_flat || knows_shape) && wf_launch_get_demand (launch).cluster <= 1
         && !may_outgrow_grid (facts, get_stated_block (launch), wf_launch_get_stated_grid (launch))
         && (!(facts & WF_FACT_WHOLE_WARPS) || stated % WF_WARP_SIZE == 0);
}

/* The proof holds only at the same total of threads along each axis. A bounds check does not lift
 * that, because nothing shows that its limit is where the launch ends. */
static WfSizeRule
from_proof (const WfLaunch *launch)
{
  const WfFacts facts = launch->build.facts;
  const WfShape grid = wf_launch_get_stated_grid (launch);
  WfSizeRule rule = { WF_SIZE_FREE, get_stated_block (launch) };

  for (int axis = 0; axis < 3; axis++)
    {
      const int grid_axis = axis == 0 && (facts & WF_FACT_ALONG_GRID_Y) ? 1 : axis;

      rule.is_free[axis] = (facts & WF_FACT_FREE (axis)) != 0;
      rule.totals[axis] = (gint64)wf_shape_get_side (rule.own, axis)
                          * MAX (wf_shape_get_side (grid, grid_axis), 1);
    }
  if (rule.own.x == 0)
    rule.totals[0] = MAX (launch->config.total_threads, 0);
  return rule;
}

WfSizeRule
wf_size_rule_for (const WfLaunch *launch)
{
  if (must_keep_size (launch))
    return wf_size_rule_to_keep (launch);
  if (launch->config.any_size == TRUE)
    return wf_size_rule_for_any_size (launch);
  return wf_build_get_freedom (&launch->build) == WF_FREEDOM_FREE && can_resize (launch)
             ? from_proof (launch)
             : wf_size_rule_to_keep (launch);
}

static gboolean
allows_side (const WfSizeRule *self, int axis, int side)
{
  return self->is_free[axis] ? self->totals[axis] % side == 0
                             : side == MAX (wf_shape_get_side (self->own, axis), 1);
}

gboolean
wf_size_rule_allows (const WfSizeRule *self, WfShape block)
{
  if (block.x == 0 || self->basis == WF_SIZE_UNKNOWN)
    return FALSE;
  if (wf_shape_equal (block, self->own) || wf_size_basis_is_kept (self->basis))
    return wf_shape_equal (block, self->own);
  if (self->basis == WF_SIZE_FREE && wf_shape_get_volume (block) % WF_WARP_SIZE != 0)
    return FALSE;
  return block.z <= MAX_BLOCK_Z && allows_side (self, 0, block.x) && allows_side (self, 1, block.y)
         && allows_side (self, 2, block.z);
}

/* Keeps the sides that must stay, and spreads the remaining threads over the free axes. */
static WfShape
fill_free_axes (const WfSizeRule *self, int threads)
{
  int sides[3], n_free = 0, rest = threads;
  WfShape shares;

  for (int axis = 0; axis < 3; axis++)
    {
      sides[axis] = self->is_free[axis] ? 1 : MAX (wf_shape_get_side (self->own, axis), 1);
      n_free += self->is_free[axis];
      if (rest % sides[axis] != 0)
        return (WfShape){ 0 };
      rest /= sides[axis];
    }
  shares = wf_shape_spread (rest, n_free);
  shares = shares.x > 0 ? shares : wf_shape_spread (rest, 1);
  for (int axis = 0, n = 0; axis < 3; axis++)
    if (self->is_free[axis])
      sides[axis] = wf_shape_get_side (shares, n++);
  return (WfShape){ sides[0], sides[1], sides[2] };
}

/* The allowed block whose x is nearest to one warp. None is narrower than both that and the block
 * that was stated, since narrow blocks waste the cache lines that they read. */
static WfShape
search_blocks (const WfSizeRule *self, int threads)
{
  WfShape best = { 0 };

  for (int x = CLAMP (self->own.x, 1, WF_WARP_SIZE); x <= threads && best.x < WF_WARP_SIZE; x++)
    for (int z = 1; threads % x == 0 && z <= MIN (threads / x, MAX_BLOCK_Z) && best.x < x; z++)
      if (threads / x % z == 0 && wf_size_rule_allows (self, (WfShape){ x, threads / x / z, z }))
        best = (WfShape){ x, threads / x / z, z };
  return best;
}

WfShape
wf_size_rule_find_block (const WfSizeRule *self, int threads)
{
  const gboolean is_own_size = threads == wf_shape_get_volume (self->own);
  WfShape block;

  if (!wf_size_basis_is_chosen (self->basis))
    return is_own_size ? self->own : (WfShape){ 0 };
  /* A block that is half a warp wide already reads whole sectors, so it is not worth reshaping. */
  if (is_own_size && self->own.x >= WF_WARP_SIZE / 2)
    return self->own;
  block = fill_free_axes (self, threads);
  if (wf_size_rule_allows (self, block))
    return block;
  return self->is_free[1] || self->is_free[2] ? search_blocks (self, threads) : (WfShape){ 0 };
}
