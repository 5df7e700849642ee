#pragma once

#include <glib.h>

/* The kinds of floating-point number. */
typedef enum
{
  WF_FLOAT_HALF = 1 << 0,
  WF_FLOAT_BRAIN = 1 << 1,
  WF_FLOAT_SINGLE = 1 << 2,
  WF_FLOAT_DOUBLE = 1 << 3,
} WfFloats;

/* What a tuner must know of a kernel's PTX, beyond its block freedom. */
typedef struct
{
  WfFloats floats; /* The floating-point types that the kernel may store. */
  gboolean uses_textures;
  gboolean uses_warps;          /* The threads of a warp exchange values. */
  gboolean has_hidden_accesses; /* It touches memory in ways that a footprint does not show. */
  /* It uses setmaxnreg, which depends on the register count that it was compiled with. */
  gboolean moves_registers;
  gboolean may_spill_to_shared; /* Its PTX version supports the enable_smem_spilling pragma. */

  /* Each row of a block, along its y, has its own item of work: blockIdx is used only multiplied by
   * blockDim.y. That is so along the grid's y, or along its x. */
  gboolean has_rows_along_y, has_rows_along_x;

  /* The rest concern only the x axis. */
  gboolean numbers_warps; /* It divides threadIdx or blockDim by the size of a warp. */
  gboolean reads_block_size, reads_grid_size;
  gboolean scales_block_index; /* It uses blockIdx and gridDim only multiplied by blockDim. */
} WfPtxTraits;

/* @ptx is as wf_ptx_dup_isolated() leaves it for the kernel called @name. */
WfPtxTraits wf_ptx_traits_find (const char *ptx, const char *name);
