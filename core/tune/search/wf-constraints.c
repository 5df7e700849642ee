#include "tune/search/wf-constraints.h"

#include "advice/wf-size-rule.h"
#include "kernel/wf-freedom.h"

#define UNREADABLE (WF_FACT_HIDDEN_CALL | WF_FACT_NOT_UNDERSTOOD | WF_FACT_OTHER_ARCH)

/* Data is mostly zeros if less than one word in this many is anything else. */
#define SPARSE_RATIO 8

/* Whether threads that were skipped would be missed in the footprint. */
static gboolean
touches_enough (const WfLaunch *launch, const WfConstraintInputs *inputs)
{
  return inputs->footprint->touched_bytes
         >= (guint64)wf_launch_config_get_total_threads (&launch->config);
}

/* The proof holds at the same total of threads. A pattern in the code makes another total worth
 * testing, provided that a footprint would show the work that it adds or skips. */
static WfConstraints
from_proof (const WfLaunch *launch, const WfConstraintInputs *inputs)
{
  const WfFacts facts = launch->build.facts;
  const gboolean may_test = inputs->footprint != NULL;

  return (WfConstraints){
    WF_EVIDENCE_PROVED,
    { (facts & WF_FACT_FREE_X) != 0, (facts & WF_FACT_FREE_Y) != 0, (facts & WF_FACT_FREE_Z) != 0 },
    .is_crossed = (facts & WF_FACT_ALONG_GRID_Y) != 0,
    .may_add = may_test && (facts & WF_FACT_BOUNDS_CHECK),
    /* With several free axes, the facts do not say which of them strides. */
    .may_stride = may_test && touches_enough (launch, inputs)
                  && (facts & (WF_FACT_GRID_STRIDE | WF_FACTS_FREE | WF_FACT_ALONG_GRID_Y))
                         == (WF_FACT_GRID_STRIDE | WF_FACT_FREE_X),
  };
}

/* The changes to test for a kernel that has PTX but no proof. If the block index is multiplied by a
 * constant or an argument instead of blockDim, the work is tied to the grid, which must stay. */
static WfConstraints
from_traits (const WfPtxTraits *traits)
{
  return (WfConstraints){
    WF_EVIDENCE_TESTED,
    { TRUE },
    .keeps_grid = !traits->scales_block_index,
    .may_add = TRUE,
    .may_stride = traits->scales_block_index && traits->reads_grid_size,
    .wants_powers = TRUE,
  };
}

/* Whether the kernel gives each row of its block an item, as with a warp for each row of a matrix.
 * Then the block's y is the side to change. */
static gboolean
has_rows (const WfLaunch *launch, const WfPtxTraits *traits)
{
  return traits != NULL && launch->build.required_threads <= 0
         && (traits->has_rows_along_x || (traits->has_rows_along_y && !traits->reads_block_size));
}

/* A reason why the block and grid must stay whatever the code allows. */
static WfReasonId
find_launch_obstacle (const WfLaunch *launch)
{
  if (launch->config.cooperative > 0)
    return WF_REASON_COOPERATIVE;
  if (launch->config.cluster > 1)
    return WF_REASON_CLUSTERED;
  if ((launch->build.facts & WF_FACT_WHOLE_WARPS) && launch->config.threads % WF_WARP_SIZE != 0)
    return WF_REASON_PARTIAL_WARP;
  return WF_REASON_NONE;
}

/* Whether the kernel may rely on running in one warp to avoid races. The proof of block
 * freedom is about single threads and says nothing of races, and the captured data may hide them
 * from any test. */
static gboolean
may_be_serial (const WfLaunch *launch, WfFreedom freedom)
{
  return freedom != WF_FREEDOM_FIXED
         && (wf_launch_may_be_serial (launch)
             || (freedom == WF_FREEDOM_UNKNOWN && launch->config.threads < WF_WARP_SIZE));
}

/* Why a test could not catch a bad block size, for a kernel with PTX. It could not if threads leave
 * no trace in memory, as in a search. */
static WfReasonId
find_test_obstacle (const WfLaunch *launch, const WfConstraintInputs *inputs)
{
  const gboolean changes_x = !has_rows (launch, inputs->traits);

  if ((launch->build.facts & UNREADABLE) || !(launch->build.facts & WF_FACT_READ)
      || (changes_x && !inputs->traits->reads_block_size))
    return WF_REASON_NOT_FREE;
  if (inputs->footprint == NULL)
    return WF_REASON_NO_FOOTPRINT;
  if (!touches_enough (launch, inputs))
    return WF_REASON_TOUCHES_LITTLE;

  /* A footprint does not show a value that is lost on its way between threads, so kernels that
   * exchange values must meet more conditions. */
  if (inputs->traits->uses_warps && changes_x && !inputs->traits->numbers_warps
      && wf_launch_config_get_block (&launch->config).x <= WF_WARP_SIZE)
    return WF_REASON_ONE_WARP;
  if ((inputs->traits->uses_warps || (launch->build.facts & WF_FACT_SHARED))
      && inputs->footprint->nonzero_inputs < inputs->footprint->sampled_inputs / SPARSE_RATIO)
    return WF_REASON_SPARSE_INPUT;
  return WF_REASON_NONE;
}

/* As find_test_obstacle(), for a kernel without PTX. Shared memory and barriers rule it out,
 * because nothing would show that a larger block overruns a shared array. */
static WfReasonId
find_blind_obstacle (const WfLaunch *launch, const WfConstraintInputs *inputs)
{
  if (launch->build.barriers != 0 || launch->build.static_smem != 0
      || launch->config.dynamic_smem != 0
      || wf_launch_config_get_block (&launch->config).x % 2 != 0)
    return WF_REASON_NOT_FREE;
  if (inputs->changed_bytes < (guint64)wf_launch_config_get_total_threads (&launch->config))
    return WF_REASON_CHANGES_LITTLE;
  return WF_REASON_NONE;
}

WfConstraints
wf_constraints_find (const WfLaunch *launch, const WfConstraintInputs *inputs)
{
  const WfFreedom proved = wf_build_get_freedom (&launch->build);
  const gboolean changes_y = proved != WF_FREEDOM_FREE && has_rows (launch, inputs->traits);
  const WfFreedom freedom = changes_y ? WF_FREEDOM_UNKNOWN : proved;
  WfReasonId obstacle
      = may_be_serial (launch, freedom) ? WF_REASON_MAY_RACE : find_launch_obstacle (launch);

  if (obstacle == WF_REASON_NONE && freedom == WF_FREEDOM_FREE)
    return from_proof (launch, inputs);
  if (obstacle == WF_REASON_NONE && freedom == WF_FREEDOM_FIXED)
    obstacle = WF_REASON_NOT_FREE;
  if (obstacle == WF_REASON_NONE)
    obstacle = (inputs->traits != NULL ? find_test_obstacle : find_blind_obstacle) (launch, inputs);
  if (obstacle != WF_REASON_NONE)
    return (WfConstraints){ .obstacle = obstacle };
  if (changes_y)
    return (WfConstraints){ WF_EVIDENCE_TESTED,
                            { FALSE, TRUE },
                            .is_crossed = inputs->traits->has_rows_along_x,
                            .may_add = TRUE };
  if (inputs->traits != NULL)
    return from_traits (inputs->traits);
  return (WfConstraints){
    WF_EVIDENCE_TESTED, { TRUE }, .may_add = TRUE, .wants_powers = TRUE, .needs_halving = TRUE
  };
}

WfEvidence
wf_constraints_get_evidence (const WfConstraints *self, const WfDimensions *original,
                             const WfDimensions *other)
{
  if (wf_dimensions_equal (original, other))
    return WF_EVIDENCE_PROVED;
  return other->rule == WF_GRID_DIVIDED ? self->evidence : WF_EVIDENCE_TESTED;
}
