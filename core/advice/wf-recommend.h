#pragma once

#include "advice/wf-size-rule.h"
#include "model/wf-catalog.h"

#define WF_SHORTLIST_LENGTH 3

#define WF_MAY_ASSUME_SIZE_NOTE                                                                    \
  "A kernel with barriers or shared memory may be written for one block size: check its source."

/* What decided among the sizes that the rule allows. */
typedef enum
{
  WF_CHOICE_NONE, /* None of them can launch. */
  WF_CHOICE_KEPT,
  WF_CHOICE_BALANCE,
  WF_CHOICE_RESOURCES,
  WF_CHOICE_SHARED_TABLE,
  WF_CHOICE_GRID,
  WF_CHOICE_OCCUPANCY,
  WF_CHOICE_LIMIT,
} WfChoice;

typedef struct
{
  int shortlist[WF_SHORTLIST_LENGTH]; /* Worth timing, the recommended size first; then zeros. */
  WfChoice choice;
  WfSizeBasis basis;
  gboolean is_only_guess; /* It is assumed, against what the code shows, so no other is offered. */
} WfRecommendation;

/* Without @opt_in, no size is offered that needs the shared memory opt-in while some size does not.
 */
WfRecommendation wf_recommend (const WfTarget *target, const WfUse *use, gboolean opt_in);

/* Whether advice may offer other sizes than the recommended one. */
static inline gboolean
wf_recommendation_is_open (const WfRecommendation *self)
{
  return !wf_size_basis_is_kept (self->basis) && !self->is_only_guess;
}

/* One sentence, or two for a guess. */
char *wf_recommendation_dup_reason (const WfRecommendation *self, const WfUse *use);
