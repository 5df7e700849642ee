#pragma once

#include "advice/wf-row.h"

/* One kernel on one target, with all the ways in which it was launched. It gets one line in a table
 * and one macro in a header, whereas CSV and JSON list each of its rows. It borrows the rows from
 * its report. */
typedef struct
{
  /* The first row represents the kernel. It is one that cannot run, or else the one that takes most
   * time. */
  const WfRow *const *rows;
  guint n_rows;

  WfTiming timing; /* The counts, time and share of all the rows. */

  /* Several kernels may have the same name and target. `occurrence` numbers them from 0, and
   * `is_disputed` says that they came from different inputs. */
  guint occurrence;
  gboolean is_disputed;

  guint n_refused; /* How many rows a trace saw the driver refuse. These rows come first. */
} WfKernel;

/* Sets the kernel number of each of @rows (WfRow) from @first_row on, counting from @first_number
 * in order of appearance. Those rows must all have been evaluated for the same requested target.
 * Returns the next free number. Rows share a kernel if their builds are equal and either both
 * launches were measured or they differ only in their grids. Any other launches were listed by the
 * user for comparison, so they stay apart. */
guint wf_rows_number_kernels (GArray *rows, guint first_row, guint first_number);

/* The WfKernels of numbered @rows, in the order of their first rows. They point into @order, which
 * must have room for as many pointers as there are rows. Renumbers the rows without gaps. */
GArray *wf_kernels_new (GArray *rows, const WfRow **order);

/* Sorts the kernels in most trouble first. Kernels that cannot run come first. After that the order
 * is by total time where it is known, then by idle SMs or a thin last wave in a measured launch,
 * then by spills, and last by lowest occupancy. */
int wf_kernel_compare_trouble (const WfKernel *a, const WfKernel *b);

/* Bit 1 << rule for each problem that any of its launches has. */
guint wf_kernel_get_problems (const WfKernel *self);

/* The row whose recommendation stands for the kernel's: the one that was tuned on this target, even
 * if a refused launch comes before it, or else the first. */
const WfRow *wf_kernel_get_advised_row (const WfKernel *self);

/* The one block that the evidence supports for all of the kernel's launches; all zeros if there is
 * none. If the kernel must keep its size and ran at several, this is the block of that row. */
WfShape wf_kernel_get_recommended_block (const WfKernel *self);

/* The different launches among its rows from @first_row on. The ranks of a job may share one. */
guint wf_kernel_count_configurations (const WfKernel *self, guint first_row);

/* "Ran 1,200 times in 3 configurations for 12.5 ms."; NULL for one launch without a timing. */
char *wf_kernel_dup_launches (const WfKernel *self);

/* "40x40 blocks of 32x8 threads, 512 bytes dynamic · 82 µs (97.3%)". */
char *wf_kernel_dup_launch (const WfKernel *self, const WfRow *row);

/* "build.log, app and profile.csv", without their folders if they @are_short. */
char *wf_launch_dup_sources_text (const WfLaunch *launch, gboolean are_short);

/* The kernel's row that has a tuning, and the tuning itself. Both are NULL if it has none. */
const WfRow *wf_kernel_find_tuned (const WfKernel *self);
const WfTuning *wf_kernel_get_tuning (const WfKernel *self);
