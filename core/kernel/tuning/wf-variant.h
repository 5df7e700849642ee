#pragma once

#include "hardware/wf-occupancy.h"
#include "kernel/wf-facts.h"

/* What became of a variant when it was replayed. */
typedef enum
{
  WF_VARIANT_IDENTICAL,
  WF_VARIANT_CLOSE, /* Within the tolerance. */
  WF_VARIANT_DIFFERS,
  WF_VARIANT_REFUSED,
  WF_VARIANT_FAULTED,
  WF_VARIANT_TIMED_OUT,
  WF_VARIANT_NOT_BUILT,
  WF_N_VARIANT_RESULTS,
} WfVariantResult;

/* How a variant's grid follows from the original's, so that it holds for other inputs too. */
typedef enum
{
  WF_GRID_KEPT,
  WF_GRID_DIVIDED,    /* The grid has exactly the original number of threads. */
  WF_GRID_ROUNDED_UP, /* The grid has at least the original number of threads. */
  WF_GRID_PER_SM,     /* For a grid-stride loop: the grid's x is a multiple of the SM count. */
  WF_N_GRID_RULES,
} WfGridRule;

typedef struct
{
  WfShape block, grid;
  WfGridRule rule;
  int blocks_per_sm;   /* For WF_GRID_PER_SM. */
  gboolean is_crossed; /* The global index combines threadIdx.x with blockIdx.y. */
} WfDimensions;

/* What a variant changes in the kernel's source. All zero: it runs the program's own code. */
typedef struct
{
  int max_threads, min_blocks; /* Of __launch_bounds__. */
  int register_cap;            /* For __maxnreg__, if the kernel cannot take __launch_bounds__. */
  gboolean smem_spilling;
} WfRecipe;

/* One way to launch a kernel, and its outcome. A figure that is not known is WF_UNKNOWN, or NAN. */
typedef struct
{
  WfDimensions dimensions;
  WfRecipe recipe;
  int dynamic_smem, carveout_percent;

  int registers;
  double occupancy_percent;
  gint64 median_ns; /* Measured in replay. */
  WfVariantResult result;
  char detail[120]; /* Why it has that result, where there is more to say. */
} WfVariant;

const char *wf_variant_result_get_key (WfVariantResult self);
const char *wf_grid_rule_get_key (WfGridRule self);

static inline gboolean
wf_variant_result_passes (WfVariantResult self)
{
  return self <= WF_VARIANT_CLOSE;
}

static inline gboolean
wf_recipe_recompiles (WfRecipe self)
{
  return self.max_threads > 0 || self.register_cap > 0;
}

static inline int
wf_variant_get_threads (const WfVariant *self)
{
  return (int)wf_shape_get_volume (self->dimensions.block);
}

/* For sorting a GArray of WfVariant, fastest first. */
int wf_variants_compare_times (gconstpointer first, gconstpointer second);

gboolean wf_recipe_equal (WfRecipe a, WfRecipe b);

/* Whether both have the same block and the same grid, by whatever rule. */
gboolean wf_dimensions_equal (const WfDimensions *a, const WfDimensions *b);

/* Whether both launch the same code in the same way, whatever became of them. */
gboolean wf_variant_same_launch (const WfVariant *a, const WfVariant *b);

/* How many threads one block covers along the grid's @axis. */
int wf_dimensions_get_step (const WfDimensions *self, int axis);

/* How many threads the whole grid has along its @axis. */
gint64 wf_dimensions_count_threads (const WfDimensions *self, int axis);

/* A C expression for the grid's side along @axis, if it is to cover @threads: "(n + 127) / 128".
 * It rounds up even where that changes nothing if the kernel's @facts show a bounds check, so that
 * another input loses no work. */
char *wf_dimensions_dup_rule (const WfDimensions *self, int axis, const char *threads,
                              WfFacts facts);

/* "__launch_bounds__(128, 8)" or "__maxnreg__(64)"; NULL if the recipe has neither. @max_cluster is
 * the third argument of the kernel's existing __launch_bounds__, or 0. */
char *wf_recipe_dup_attribute (WfRecipe self, int max_cluster);

#define WF_SMEM_SPILLING_STATEMENT "asm volatile(\".pragma \\\"enable_smem_spilling\\\";\");"
