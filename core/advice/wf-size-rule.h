#pragma once

#include "kernel/wf-launch.h"

/* What a recommended size rests on. */
typedef enum
{
  /* There is no evidence, so no size may be exported as the kernel's. */
  WF_SIZE_UNKNOWN,
  WF_SIZE_ASSUMED, /* One is named all the same, on the condition that any size works. */

  /* Warpfit chose the size. */
  WF_SIZE_VOUCHED, /* The user says that any size works. */
  WF_SIZE_FREE,    /* The code proves that it works, at the same total of threads. */

  /* The kernel keeps the sizes below, because no other size is known to work. */
  WF_SIZE_REQUIRED,
  WF_SIZE_STATED,
  WF_SIZE_BOUND,
  WF_SIZE_MEASURED, /* This one is kept because it was the fastest in a tuning. */
} WfSizeBasis;

/* NULL for WF_SIZE_UNKNOWN. */
const char *wf_size_basis_get_key (WfSizeBasis self);

static inline gboolean
wf_size_basis_is_kept (WfSizeBasis self)
{
  return self >= WF_SIZE_REQUIRED;
}

static inline gboolean
wf_size_basis_is_chosen (WfSizeBasis self)
{
  return self == WF_SIZE_VOUCHED || self == WF_SIZE_FREE;
}

/* The blocks that advice may name for one launch, whatever the GPU. */
typedef struct
{
  WfSizeBasis basis;
  /* The only block that is allowed, if the basis is a kept one. Otherwise it is the block that the
   * input states, or all zeros. */
  WfShape own;

  /* The rest is for a size that is chosen. */
  gboolean is_free[3]; /* Along any other axis, the block keeps its length. */
  /* The threads of the grid along each axis, or a known factor of them. The block's side must
   * divide that, unless it is 0. */
  gint64 totals[3];
} WfSizeRule;

/* What the evidence about @launch allows. */
WfSizeRule wf_size_rule_for (const WfLaunch *launch);

/* The rule if its size must not change, which is WF_SIZE_UNKNOWN if it has no size of its own. */
WfSizeRule wf_size_rule_to_keep (const WfLaunch *launch);

/* The rule if it worked at any size. */
WfSizeRule wf_size_rule_for_any_size (const WfLaunch *launch);

gboolean wf_size_rule_allows (const WfSizeRule *self, WfShape block);

/* The best block of @threads that the rule allows; all zeros if there is none. */
WfShape wf_size_rule_find_block (const WfSizeRule *self, int threads);

/* Whether, without evidence, @launch is likely enough to work at any size for a size to be named on
 * that condition. */
gboolean wf_launch_may_take_any_size (const WfLaunch *launch);

/* Whether its whole grid is known to be at most one warp. Such a launch may rely on having no other
 * threads to race with. */
gboolean wf_launch_may_be_serial (const WfLaunch *launch);
