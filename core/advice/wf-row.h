#pragma once

#include "advice/wf-family.h"
#include "advice/wf-rank-spread.h"
#include "advice/wf-recommend.h"
#include "kernel/wf-launch.h"

/* What a kernel compiled to under a register cap. wf-caps.h defines it. */
typedef struct WfCapped WfCapped;

/* The occupancy and recommendation for one launch on one target. It is a plain value that borrows
 * the launch and the catalog's entries. */
typedef struct
{
  const WfLaunch *launch;
  WfTarget target;
  WfFit fit;       /* Anything but WF_FIT_RUNS makes the results an estimate. */
  gboolean opt_in; /* Whether advice may bring in the shared memory opt-in. */

  /* If FALSE, the fields below are empty. That happens when the architecture is unknown, or when
   * the launch needs a non-portable cluster size and the architecture's limit is unknown. */
  gboolean evaluated;
  WfDemand demand; /* At the stated block size, or else at the recommendation's default. */
  WfOccupancy occupancy;
  WfRecommendation recommendation;

  /* One size that the evidence supports on every architecture that the input has this kernel for,
   * or 0. */
  int safe_threads;
  guint kernel;                    /* In a report, the index of its WfKernel. */
  const WfFamily *family;          /* NULL outside a report, and for a kernel without a name. */
  const WfCapped *capped;          /* NULL unless the cap of its next step has been compiled. */
  const WfRankSpread *rank_spread; /* NULL unless its report has several ranks of a job. */
} WfRow;

/* If @target is WF_NO_TARGET, the launch is evaluated on its own GPU or architecture. */
WfRow wf_row_evaluate (const WfLaunch *launch, const WfCatalog *catalog, WfTarget target,
                       gboolean opt_in);

/* Evaluates @launch, an altered copy of the launch of @self, in the same place in its report. */
WfRow wf_row_evaluate_altered (const WfRow *self, const WfLaunch *launch, const WfCatalog *catalog,
                               WfTarget target);

/* The same row at another block size. */
WfRow wf_row_at (const WfRow *self, int threads);

/* The block to name for @threads, which is one of the sizes that the row recommends. */
WfShape wf_row_find_block (const WfRow *self, int threads);

/* A size at which the evaluated row's occupancy is highest, whether or not the kernel works at it;
 * 0 if none can launch. */
int wf_row_find_peak_threads (const WfRow *self);

/* The size to mark on its curve: the recommended one, on a condition or not, or else the peak. */
int wf_row_find_marked_threads (const WfRow *self);

static inline gboolean
wf_row_launches (const WfRow *self)
{
  return self->evaluated && self->occupancy.blocks > 0;
}

/* What a list shows in place of the occupancy of a kernel that cannot run, or NULL. */
static inline const char *
wf_row_get_failure_label (const WfRow *self)
{
  if (self->evaluated && !wf_row_launches (self))
    return "fails";
  return self->evaluated && self->fit > WF_FIT_NEEDS_PTX ? "no code" : NULL;
}

/* The block size that the results are for; WF_UNKNOWN if none is stated and none can launch. */
static inline gint64
wf_row_get_threads (const WfRow *self)
{
  return wf_row_launches (self) || self->demand.threads > 1 ? self->demand.threads
                                                            : self->launch->config.threads;
}

static inline double
wf_row_get_percent (const WfRow *self)
{
  return self->evaluated ? wf_occupancy_percent (self->target.arch, self->occupancy.warps) : 0;
}

/* What one block asks of an SM. A row that was not evaluated gives only what its launch states. */
static inline WfDemand
wf_row_get_demand (const WfRow *self)
{
  return self->evaluated ? self->demand : wf_launch_get_demand (self->launch);
}

/* A block's shared memory, or only the static part if the row was not evaluated. */
static inline gint64
wf_row_get_shared (const WfRow *self)
{
  return self->evaluated ? wf_demand_get_shared (&self->demand) : self->launch->build.static_smem;
}

/* The kernel's display name, with enough detail to tell it from the others in its report. */
static inline WfLabel
wf_row_find_label (const WfRow *self)
{
  return self->family != NULL ? wf_families_find_label (self->family->all, self->launch)
                              : (WfLabel){ wf_launch_get_title (self->launch) };
}

static inline const char *
wf_row_get_label (const WfRow *self)
{
  return wf_row_find_label (self).text;
}

/* Its name with all its template's arguments, if its label leaves some out and that has no more
 * than @max_chars; or NULL. */
char *wf_row_dup_longer_label (const WfRow *self, gsize max_chars);

static inline gboolean
wf_row_is_triton (const WfRow *self)
{
  return (self->launch->build.facts & WF_FACT_TRITON) != 0;
}

/* The largest block that the evaluated row's architecture and launch bound allow. */
static inline int
wf_row_get_thread_limit (const WfRow *self)
{
  const int most = self->target.arch->max_threads_per_block;

  return self->demand.max_threads > 0 ? MIN (self->demand.max_threads, most) : most;
}

/* Whether the row is evaluated at the block size that the kernel really gets. The user who vouches
 * for a kernel says that it gets the recommended one. */
static inline gboolean
wf_row_knows_threads (const WfRow *self)
{
  return self->launch->config.threads != WF_UNKNOWN || self->launch->build.required_threads > 0
         || self->recommendation.basis == WF_SIZE_VOUCHED;
}

/* Whether the row is evaluated at a size that is neither stated nor recommended. */
static inline gboolean
wf_row_is_at_example (const WfRow *self)
{
  return wf_row_launches (self) && self->launch->config.threads == WF_UNKNOWN
         && self->recommendation.basis == WF_SIZE_UNKNOWN;
}

/* "18.8% occupancy · 3 blocks · 12 of 64 warps · limited by registers", or why there is none. */
char *wf_row_dup_summary (const WfRow *self);

/* The limiting resources, as in "registers and shared memory". It is empty at full occupancy. */
char *wf_row_dup_limiters (const WfRow *self);

/* Why it cannot launch; NULL if it can, or has no results. */
char *wf_row_dup_launch_error (const WfRow *self);

/* Why the results are an estimate; NULL if they are not. */
char *wf_row_dup_estimate (const WfRow *self);

/* What one block takes of @resource: "21,504 allocated, 21,376 used"; NULL if it takes none. */
char *wf_row_dup_usage (const WfRow *self, WfResource resource);

/* How the grid is spread over the GPU. A figure is WF_UNKNOWN if it needs the grid's size or the SM
 * count, and that is not known. */
typedef struct
{
  gint64 blocks, waves;
  gint64 resident_blocks;    /* The blocks that fit on the whole GPU at once. */
  gint64 cooperative_blocks; /* The largest cooperative grid, which may be fewer. */
  gint64 last_wave_blocks;
} WfGrid;

WfGrid wf_row_get_grid (const WfRow *self);
