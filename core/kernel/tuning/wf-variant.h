#pragma once

#include "hardware/wf-occupancy.h"
#include "kernel/wf-facts.h"
#include "kernel/wf-register-cap.h"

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

/* One way to build and launch a kernel, and what came of it. */
typedef struct
{
  /* The build. With no cap, it runs the program's own code. */
  WfRegisterCap cap;

  /* The launch. */
  WfDimensions dimensions;
  int dynamic_smem, carveout_percent;

  /* The outcome. A figure that is not known is WF_UNKNOWN, or NAN. */
  int registers;
  double occupancy_percent;
  gint64 median_ns; /* Measured in replay. */
  WfVariantResult result;
  gboolean is_near; /* It differs, but perhaps only by rounding. This is not saved. */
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
wf_variant_is_rebuilt (const WfVariant *self)
{
  return wf_register_cap_is_set (self->cap);
}

static inline int
wf_variant_get_threads (const WfVariant *self)
{
  return (int)wf_shape_get_volume (self->dimensions.block);
}

/* For sorting a GArray of WfVariant, fastest first. */
int wf_variants_compare_times (gconstpointer first, gconstpointer second);

gboolean wf_variant_same_build (const WfVariant *a, const WfVariant *b);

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
