#pragma once

#include "toolchain/freedom/wf-polynomial.h"

/* A view is a family of launches that give each thread the same place in the grid. It writes the
 * special registers as polynomials, whose variables are what differs between those launches. */

typedef enum
{
  /* The block's length changes along one axis. */
  WF_VIEW_X,
  WF_VIEW_Y,
  WF_VIEW_Z,

  /* Its whole shape changes, and a thread keeps its rank in a row of blocks, or in the grid. */
  WF_VIEW_ROW,
  WF_VIEW_GRID,
} WfViewKind;

typedef struct
{
  WfViewKind kind;
  gboolean has_whole_warps; /* Only for the last two kinds. */

  /* For the same: the special registers that the kernel reads. An axis that it is blind to is 1
   * long, or else the threads along it would only repeat each other. */
  WfUsage usage;

  gboolean is_crossed; /* Only for a row of blocks: it runs along the grid's y. */
} WfViewKey;

/* The symbols of a view, after which the proof may number its own. */
enum
{
  WF_SYMBOL_PLACE = WF_N_GEOMETRY + 1, /* The thread's, in the grid. */
  WF_SYMBOL_TOTAL,                     /* The grid's threads, or warps. */
  WF_FIRST_FREE_SYMBOL,
};

typedef struct
{
  WfPolynomial values[WF_N_GEOMETRY];
  WfPolynomial rank, threads; /* In the block, and of the block. */
} WfView;

void wf_view_init (WfView *self, WfViewKey key);

/* Whether @value is the thread's rank in its block, or the block's size, perhaps rounded up. */
gboolean wf_view_counts_threads (const WfView *self, const WfPolynomial *value);
