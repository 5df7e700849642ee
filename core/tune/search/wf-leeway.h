#pragma once

#include "model/wf-use.h"
#include "toolchain/wf-ptx-traits.h"
#include "tune/replay/wf-footprint.h"

/* Which changes to a launch's block and grid may be tried at all. Equal output proves nothing, so
 * the code must allow a change before a replay is asked. All zero: none. */
typedef struct
{
  WfEvidence evidence;   /* What a change that passes rests on. */
  gboolean is_free[3];   /* The block's length along that axis may change. */
  gboolean is_crossed;   /* As in a WfDimensions. */
  gboolean keeps_grid;   /* The blocks are the work, such as rows, and their threads share it. */
  gboolean may_add;      /* The grid may have more threads than before. */
  gboolean may_stride;   /* It may have fewer. */
  gboolean wants_powers; /* Of two, as the threads of a block may halve their work in steps. */
} WfLeeway;

/* @traits and @footprint are NULL where there are none. If nothing may change, @out_reason says
 * why, in a sentence. */
WfLeeway wf_leeway_find (const WfUse *use, const WfPtxTraits *traits,
                         const WfFootprintFacts *footprint, char **out_reason);
