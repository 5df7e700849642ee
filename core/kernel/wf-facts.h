#pragma once

#include <glib.h>

/* What is known of a kernel's code, mostly from the analysis of its PTX. A report saves each flag
 * as one of the words in wf-facts.c. */
typedef enum
{
  WF_FACT_READ = 1 << 0, /* Its PTX was read. */
  /* The input has its PTX, but too much PTX in total to analyse by default. */
  WF_FACT_DEFERRED = 1 << 1,

  /* The block may have any length along this axis. */
  WF_FACT_FREE_X = 1 << 2,
  WF_FACT_FREE_Y = 1 << 3,
  WF_FACT_FREE_Z = 1 << 4,

  /* The kernel reads threadIdx along this axis, and the axis was not proved free. */
  WF_FACT_TIED_X = 1 << 5,
  WF_FACT_TIED_Y = 1 << 6,
  WF_FACT_TIED_Z = 1 << 7,

  /* These qualify the free axes. */
  WF_FACT_WHOLE_WARPS = 1 << 8,
  /* These two are patterns in the code, and prove nothing. They only tell a tuning which other
   * grids are worth testing. */
  WF_FACT_BOUNDS_CHECK = 1 << 9, /* A thread with a very large index does nothing. */
  WF_FACT_GRID_STRIDE = 1 << 10,
  WF_FACT_ALONG_GRID_Y = 1 << 11, /* The global index combines threadIdx.x with blockIdx.y. */

  /* Reasons why the block size could not be proved free. */
  WF_FACT_NO_INDEX = 1 << 12,
  WF_FACT_NO_SIZE = 1 << 13, /* The kernel reads threadIdx, but never blockDim. */
  WF_FACT_BARRIER = 1 << 14,
  WF_FACT_SHARED = 1 << 15,
  WF_FACT_HIDDEN_CALL = 1 << 16,
  WF_FACT_NOT_UNDERSTOOD = 1 << 17,
  WF_FACT_OTHER_ARCH = 1 << 18,

  /* These affect which source edits can be suggested. */
  WF_FACT_REGISTER_CAP = 1 << 19, /* It has __maxnreg__, or may have. */
  WF_FACT_TRITON = 1 << 20,

  /* It uses extern __shared__ memory or, where its PTX was not read, its cubin shows that it may.
   */
  WF_FACT_DYNAMIC_SHARED = 1 << 21,

  WF_FACT_LIBRARY = 1 << 22, /* A library such as cuBLAS launches it. */

  /* It has __block_size__, so the grid of a launch call counts clusters. */
  WF_FACT_COUNTS_CLUSTERS = 1 << 23,
  WF_FACT_TILE = 1 << 24, /* It is a CUDA Tile kernel, whose compiler chose its block. */
  /* It calls a function that was compiled apart from it, with -rdc, or a linker's log leaves that
   * open. */
  WF_FACT_SEPARATE_CALL = 1 << 25,
  /* It was compiled with -rdc, and linking may still raise its registers, shared memory and
   * stack. */
  WF_FACT_UNLINKED = 1 << 26,
  /* It calls printf, assert, malloc or another function that the driver supplies. */
  WF_FACT_SYSTEM_CALL = 1 << 27,
} WfFacts;

#define WF_FACT_FREE(axis) (WF_FACT_FREE_X << (axis))
#define WF_FACT_TIED(axis) (WF_FACT_TIED_X << (axis))

#define WF_FACTS_FREE (WF_FACT_FREE_X | WF_FACT_FREE_Y | WF_FACT_FREE_Z)
#define WF_FACTS_TIED (WF_FACT_TIED_X | WF_FACT_TIED_Y | WF_FACT_TIED_Z)
#define WF_FACTS_OF_PROOF                                                                          \
  (WF_FACTS_FREE | WF_FACT_WHOLE_WARPS | WF_FACT_BOUNDS_CHECK | WF_FACT_GRID_STRIDE                \
   | WF_FACT_ALONG_GRID_Y)
/* A cubin shows these, whatever its PTX does. */
#define WF_FACTS_OF_CUBIN                                                                          \
  (WF_FACT_COUNTS_CLUSTERS | WF_FACT_TILE | WF_FACT_SEPARATE_CALL | WF_FACT_SYSTEM_CALL)
#define WF_FACTS_OF_SOURCE                                                                         \
  (WF_FACT_REGISTER_CAP | WF_FACT_TRITON | WF_FACT_LIBRARY | WF_FACTS_OF_CUBIN)

/* Words with spaces between them: "ptx free_x bounds_check". NULL for no facts. */
char *wf_facts_dup_text (WfFacts self);

/* Parses the result of wf_facts_dup_text(). An unknown word, which a later version may have
 * written, withdraws the proof and sets WF_FACT_NOT_UNDERSTOOD. */
WfFacts wf_facts_parse (const char *text);

/* Removes the proof that the block size is free, marks the free axes as tied, and adds @obstacle as
 * the reason. */
WfFacts wf_facts_withdraw (WfFacts self, WfFacts obstacle);

/* Combines the facts that two inputs give for one build. Either may be empty. */
WfFacts wf_facts_merge (WfFacts a, WfFacts b);
