#pragma once

#include <glib.h>

/* What a kernel's code showed when it was read. docs/block-size.md explains each. */
typedef enum
{
  WF_FACT_READ = 1 << 0,     /* Its PTX was read. */
  WF_FACT_DEFERRED = 1 << 1, /* Its PTX is in the input, but there is too much to read unasked. */

  /* The block may have any length along this axis. */
  WF_FACT_FREE_X = 1 << 2,
  WF_FACT_FREE_Y = 1 << 3,
  WF_FACT_FREE_Z = 1 << 4,

  /* It uses the thread's index along this axis, which is not free. */
  WF_FACT_TIED_X = 1 << 5,
  WF_FACT_TIED_Y = 1 << 6,
  WF_FACT_TIED_Z = 1 << 7,

  /* About the free axes. */
  WF_FACT_WHOLE_WARPS = 1 << 8,
  WF_FACT_BOUNDS_CHECK = 1 << 9, /* Threads beyond the problem do nothing. */
  WF_FACT_GRID_STRIDE = 1 << 10,
  WF_FACT_ALONG_GRID_Y = 1 << 11, /* The block's x continues along the grid's y. */

  /* What stands in the way of a proof. */
  WF_FACT_NO_INDEX = 1 << 12,
  WF_FACT_NO_SIZE = 1 << 13, /* It reads the thread's index, but never the block's size. */
  WF_FACT_BARRIER = 1 << 14,
  WF_FACT_SHARED = 1 << 15,
  WF_FACT_HIDDEN_CALL = 1 << 16,
  WF_FACT_NOT_UNDERSTOOD = 1 << 17,
  WF_FACT_OTHER_ARCH = 1 << 18,

  /* How its source may be edited. */
  WF_FACT_REGISTER_CAP = 1 << 19, /* It has __maxnreg__, or may have. */
  WF_FACT_TRITON = 1 << 20,
} WfFacts;

#define WF_FACT_FREE(axis) (WF_FACT_FREE_X << (axis))
#define WF_FACT_TIED(axis) (WF_FACT_TIED_X << (axis))

#define WF_FACTS_FREE (WF_FACT_FREE_X | WF_FACT_FREE_Y | WF_FACT_FREE_Z)
#define WF_FACTS_TIED (WF_FACT_TIED_X | WF_FACT_TIED_Y | WF_FACT_TIED_Z)
#define WF_FACTS_OF_PROOF                                                                          \
  (WF_FACTS_FREE | WF_FACT_WHOLE_WARPS | WF_FACT_BOUNDS_CHECK | WF_FACT_GRID_STRIDE                \
   | WF_FACT_ALONG_GRID_Y)
#define WF_FACTS_OF_SOURCE (WF_FACT_REGISTER_CAP | WF_FACT_TRITON)

/* Words with spaces between them: "ptx free_x bounds_check". NULL for no facts. */
char *wf_facts_dup_text (WfFacts self);

/* Reads such words. One that a later version added makes the code count as not understood. */
WfFacts wf_facts_parse (const char *text);

/* @self without its proof of freedom, which @obstacle takes away. */
WfFacts wf_facts_withdraw (WfFacts self, WfFacts obstacle);

/* What is known of one build from two readings, either of which may be empty. */
WfFacts wf_facts_merge (WfFacts a, WfFacts b);
