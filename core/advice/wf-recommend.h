#pragma once

#include "advice/wf-size-rule.h"
#include "hardware/wf-catalog.h"

#define WF_SHORTLIST_LENGTH 3

/* The consideration that picked a size from those that a WfSizeRule allows. */
typedef enum
{
  WF_CHOICE_BALANCE,
  WF_CHOICE_RESOURCES,
  WF_CHOICE_SHARED_TABLE,
  WF_CHOICE_GRID,
  WF_CHOICE_OCCUPANCY,
  WF_CHOICE_LIMIT,
} WfChoice;

typedef struct
{
  WfSizeBasis basis;
  /* The block that the evidence supports. It is all zeros if there is no evidence, or if that block
   * cannot launch. No other may be exported as the kernel's size. */
  WfShape block;

  /* The sizes that Warpfit picked, the best first, with 0 in unused entries. Unless the basis is a
   * chosen one, they hold only if the kernel works at any size. */
  int shortlist[WF_SHORTLIST_LENGTH];
  WfChoice choice;

  /* The size to show results at if no launch is stated. Without evidence it is only an example, and
   * it is 0 if no size can launch. */
  int default_threads;
} WfRecommendation;

/* Without @opt_in, no size is offered that needs the shared memory opt-in while some size does not.
 */
WfRecommendation wf_recommend (const WfTarget *target, const WfLaunch *launch, gboolean opt_in);

/* The size that the evidence supports, or 0. */
static inline int
wf_recommendation_get_threads (const WfRecommendation *self)
{
  return (int)wf_shape_get_volume (self->block);
}

/* The size that is recommended on the condition that the kernel works at any, or 0. */
static inline int
wf_recommendation_get_threads_if_any_size (const WfRecommendation *self)
{
  return wf_size_basis_is_chosen (self->basis) ? 0 : self->shortlist[0];
}

/* The size that advice puts first: the one that Warpfit picked, or else the kept one, or 0. */
static inline int
wf_recommendation_get_named_threads (const WfRecommendation *self)
{
  return self->shortlist[0] > 0 ? self->shortlist[0] : wf_recommendation_get_threads (self);
}

/* Whether it is a power of two, or three times one: the sizes that programmers expect to see. */
gboolean wf_size_is_ordinary (int threads);
