#pragma once

#include "advice/wf-row.h"

/* A set of block sizes in whole warps: bit n stands for 32 × (n + 1) threads. */
typedef guint64 WfSizes;

#define WF_MAX_SWEPT_SIZES 64

/* How two builds of a kernel compare at every block size that the launch bounds of both allow. */
typedef struct
{
  WfSizes worse, better; /* Where the new build holds fewer blocks per SM, and more. */
  WfSizes lost, gained;  /* Those of each at which only the old, or only the new, launches. */
} WfSizeSweep;

/* Both rows must have been evaluated. */
WfSizeSweep wf_size_sweep_compare (const WfRow *before, const WfRow *after);

/* The size in @self, which must not be empty, that is nearest to @threads. */
int wf_sizes_find_nearest (WfSizes self, int threads);

/* "64–128, 320 and 928–1024". */
char *wf_sizes_dup_text (WfSizes self);

/* Fills @out, which has room for WF_MAX_SWEPT_SIZES, with the sizes. Returns their number. */
gsize wf_sizes_list (WfSizes self, int *out);
