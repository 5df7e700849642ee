#pragma once

#include "tune/search/wf-constraints.h"

/* The search space of one launch. Occupancy moves in steps, so the model picks one candidate on
 * each step, and leaves out those that cannot launch. */
typedef struct
{
  const WfLaunch *launch;
  const WfArch *arch;
  int sm_count;
  /* No launch bound may be below this, because of the other launches that it would apply to. */
  int least_bound;
} WfSearchSpace;

/* The launch as the program made it, with no outcome yet. */
WfVariant wf_search_space_get_original (const WfSearchSpace *self);

/* What @variant asks of an SM. */
WfDemand wf_search_space_get_demand (const WfSearchSpace *self, const WfVariant *variant,
                                     int static_smem);

/* That of the launch as the program made it. */
WfOccupancy wf_search_space_get_occupancy (const WfSearchSpace *self);

/* How many blocks of this shape an SM holds, with the program's own code. */
int wf_search_space_count_blocks (const WfSearchSpace *self, WfShape block);

/* Gives @variant dynamic shared memory in proportion to its block. Returns FALSE if the program
 * would have to opt in to so much. */
gboolean wf_search_space_scale_shared (const WfSearchSpace *self, WfVariant *variant);

/* Gives @dimensions a grid that covers the launch's threads with their block, and its rule. Returns
 * FALSE if no such grid is allowed. */
gboolean wf_search_space_cover (const WfSearchSpace *self, const WfConstraints *constraints,
                                WfDimensions *dimensions);

/* The other blocks and grids (WfDimensions) to try, with the most promising first. */
GArray *wf_search_space_dup_dimensions (const WfSearchSpace *self,
                                        const WfConstraints *constraints);

/* Limits on registers (WfRegisterCap) for blocks of @threads, looser than the kernel has and,
 * with @may_tighten, tighter. */
GArray *wf_search_space_dup_caps (const WfSearchSpace *self, int threads,
                                  gboolean may_spill_to_shared, gboolean may_tighten);

/* The cap for blocks of @threads that is most like @other. */
WfRegisterCap wf_search_space_adapt_cap (const WfSearchSpace *self, WfRegisterCap other,
                                         int threads);

/* Carve-outs in percent (int) for @variant. */
GArray *wf_search_space_dup_carveouts (const WfSearchSpace *self, const WfVariant *variant);
