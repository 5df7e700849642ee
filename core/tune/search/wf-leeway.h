#pragma once

#include "model/wf-use.h"
#include "toolchain/wf-ptx-traits.h"
#include "tune/replay/wf-footprint.h"

/* Which changes to a launch's block and grid may be tried at all. Equal output proves nothing by
 * itself, so the code must allow a change, or a test must be able to fail, before a replay is
 * asked. All zero: none. */
typedef struct
{
  WfEvidence evidence;   /* What a change that passes rests on. */
  gboolean is_free[3];   /* The block's length along that axis may change. */
  gboolean is_crossed;   /* As in a WfDimensions. */
  gboolean keeps_grid;   /* The blocks are the work, such as rows, and their threads share it. */
  gboolean may_add;      /* The grid may have more threads than before. */
  gboolean may_stride;   /* It may have fewer. */
  gboolean wants_powers; /* Of two, as the threads of a block may halve their work in steps. */

  /* It holds only if twice the blocks, each half as long, give the same output. Larger blocks can
   * cover for each other in a kernel that has its size built in, but smaller ones leave holes. */
  gboolean needs_halving;
} WfLeeway;

/* What is known of a launch beyond its use. A pointer is NULL where there is no such thing. */
typedef struct
{
  const WfPtxTraits *traits;
  const WfFootprintFacts *footprint; /* Only if it is complete. */
  guint64 changed_bytes;
} WfLeewayClues;

/* If nothing may change, @out_reason says why, in a sentence. */
WfLeeway wf_leeway_find (const WfUse *use, const WfLeewayClues *clues, char **out_reason);
