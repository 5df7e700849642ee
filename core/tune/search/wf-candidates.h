#pragma once

#include "model/wf-use-list.h"
#include "tune/search/wf-leeway.h"

/* What is worth trying. Occupancy moves in steps, so the model picks one point on each, and leaves
 * out what cannot launch. */
typedef struct
{
  const WfUse *use;
  const WfArch *arch;
  int sm_count;
  int least_bound; /* The largest block among the other launches that an edit would reach. */
} WfSpace;

/* The `least_bound` of a @use among @uses. Launch bounds hold for every instance of a template. */
int wf_space_find_least_bound (const WfUseList *uses, const WfUse *use);

/* The launch as the program made it, with no outcome yet. */
WfVariant wf_space_get_original (const WfSpace *self);

/* What @variant asks of an SM. */
WfDemand wf_space_get_demand (const WfSpace *self, const WfVariant *variant, int static_smem);

/* Other blocks and grids (WfDimensions), the likeliest first. */
GArray *wf_space_dup_dimensions (const WfSpace *self, const WfLeeway *leeway);

/* Limits on registers (WfRecipe) for blocks of @threads, both looser and tighter than the kernel
 * has. */
GArray *wf_space_dup_recipes (const WfSpace *self, int threads, gboolean may_spill_to_shared);

/* The recipe for blocks of @threads that is most like @other. */
WfRecipe wf_space_adapt_recipe (const WfSpace *self, WfRecipe other, int threads);

/* Carve-outs in percent (int) for @variant. */
GArray *wf_space_dup_carveouts (const WfSpace *self, const WfVariant *variant);
