#pragma once

#include "model/wf-catalog.h"
#include "model/wf-occupancy.h"

#define WF_SHORTLIST_LENGTH 3

#define WF_MAY_ASSUME_SIZE_NOTE                                                                    \
  "A kernel with barriers or static shared memory may be written for one block size: check its "   \
  "source."

/* What decided a recommendation. */
typedef enum
{
  WF_BASIS_NONE, /* No block size can launch. */
  WF_BASIS_REQUIRED,
  WF_BASIS_BALANCE,
  WF_BASIS_RESOURCES,
  WF_BASIS_SHARED_TABLE,
  WF_BASIS_BOUND,
  WF_BASIS_GRID,
  WF_BASIS_OCCUPANCY,
  WF_BASIS_LIMIT,
} WfBasis;

typedef struct
{
  int shortlist[WF_SHORTLIST_LENGTH]; /* Worth timing, the recommended size first; then zeros. */
  WfBasis basis;
  gboolean may_assume_size; /* It has barriers or static shared memory, as tiled kernels do. */
} WfRecommendation;

/* Ignores @demand's own block size. @total_threads may be WF_UNKNOWN. Without @opt_in, no size is
 * offered that needs the shared memory opt-in while some size does not. */
WfRecommendation wf_recommend (const WfTarget *target, const WfDemand *demand, gint64 total_threads,
                               gboolean opt_in);

/* One sentence, or two where the kernel may be written for one size. */
char *wf_recommendation_dup_reason (const WfRecommendation *self);

/* @threads as a block of 2 or 3 @dimensions that @demand's kernel accepts; zero if there is none.
 */
WfShape wf_recommend_shape (const WfArch *arch, const WfDemand *demand, int threads,
                            int dimensions);
