#pragma once

#include "advice/wf-caps.h"
#include "advice/wf-report.h"
#include "input/wf-input.h"

/* A kernel recompiled under a register cap. */
typedef struct
{
  guint row;         /* Its row in the report that was swept. */
  int threads;       /* The block size that it is evaluated at: its launch's, or else its bound. */
  WfRegisterCap cap; /* Zero for the kernel as it is written. */
  /* The blocks per SM that the edit asks for, at the kernel's launch bound if it has one. */
  int min_blocks;
  gint64 registers, static_smem, stack, spill_stores, spill_loads;
  int blocks, warps;
  gboolean is_free; /* It gains a block, and spills no more than the kernel as written. */
  gboolean is_next; /* Its edit is the one for the row's next step. */
} WfBoundsStep;

/* Whether @path is a source file or a binary, whose kernels may be recompiled. */
gboolean wf_bounds_can_sweep (const char *path);

/* The input of that kind that @row was read from, or NULL. */
const char *wf_bounds_find_path (const WfReport *report, const WfRow *row);

/* Recompiles the source file at @path, or the PTX in the binary there, at each register cap that
 * would gain one of the rows of @report a block; for a kernel that spills, at the looser caps too.
 * Returns the WfBoundsSteps of each row that has PTX in turn, the kernel as it is written first.
 * Slow; any thread may call it. It never writes to @path. @ptx is a source file's PTX if that is at
 * hand, or else NULL. With @only_next, only the cap of each row's next step is tried. */
GArray *wf_bounds_sweep (const char *path, const char *ptx, const WfReport *report,
                         gboolean only_next, const WfReadOptions *options, GError **error);
