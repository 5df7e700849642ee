#pragma once

#include "kernel/wf-launch.h"
#include "replay/wf-footprint.h"
#include "toolchain/wf-ptx-traits.h"

/* Which changes to a launch's block and grid may be tried at all. Equal output proves nothing by
 * itself, so a change is tried only if the code is proved to allow it, or if a test could catch it
 * going wrong. A struct of all zeros allows no change. */
typedef struct
{
  WfEvidence evidence; /* For another block at the same total of threads. */
  gboolean is_free[3]; /* The block's length along that axis may change. */
  gboolean is_crossed; /* As in a WfDimensions. */
  /* The grid must stay, because each block has its own item of work, such as a row, which its
   * threads share. */
  gboolean keeps_grid;
  gboolean may_add;    /* The grid may have more threads than before. */
  gboolean may_stride; /* The grid may have fewer threads, as the kernel has a grid-stride loop. */
  /* The block's x must be a power of two, as the kernel may do a tree reduction. */
  gboolean wants_powers;
  gboolean scales_shared; /* Its dynamic shared memory must grow and shrink with the block. */

  /* The changes are allowed only if twice as many blocks, of half the length, give the same output.
   * In a kernel with a hard-coded block size, larger blocks overlap and can still give the right
   * output, but smaller ones leave holes. */
  gboolean needs_halving;

  WfReasonId obstacle; /* Why nothing may change. */
} WfConstraints;

/* What is known of a launch beyond its build and configuration. A pointer is NULL where there is no
 * such thing. */
typedef struct
{
  const WfPtxTraits *traits;
  const WfFootprintFacts *footprint; /* Only if it is complete. */
  guint64 changed_bytes;
} WfConstraintInputs;

WfConstraints wf_constraints_find (const WfLaunch *launch, const WfConstraintInputs *inputs);

/* What a change from @original to @other rests on, if it passes its checks. Another total of
 * threads is never proved. */
WfEvidence wf_constraints_get_evidence (const WfConstraints *self, const WfDimensions *original,
                                        const WfDimensions *other);
