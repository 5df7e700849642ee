#pragma once

#include "advice/wf-row.h"

/* One kernel on one target, as people see it: one line, and one macro, however many ways it was
 * launched. Machines get its rows one by one. It borrows them from its report. */
typedef struct
{
  /* The first stands for the kernel: one that cannot run, or else the one that takes most time. */
  const WfRow *const *rows;
  guint n_rows;

  WfTiming timing; /* The counts, time and share of all the rows. */

  /* Among the kernels with its name and target: its number, from 0, and whether they came from
   * several inputs. */
  guint occurrence;
  gboolean is_disputed;

  guint n_refused; /* The rows whose launches a trace saw refused, which come first. */
} WfKernel;

/* Numbers the kernels of @rows (WfRow) from @first_row on, which are for one target or for none,
 * in the order of their first rows. Returns the number after the last.
 *
 * Rows are of one kernel if their builds are the same, and either both launches were measured or
 * they differ only in their grids. Other launches were written down to be compared. */
guint wf_rows_number_kernels (GArray *rows, guint first_row, guint first_number);

/* The WfKernels of numbered @rows, in the order of their first rows. They point into @order, which
 * must have room for as many pointers as there are rows. Renumbers the rows without gaps. */
GArray *wf_kernels_new (GArray *rows, const WfRow **order);

/* Sorts those in most trouble first: those that cannot run, then by total time where there is one,
 * then measured ones with too few blocks or a thin last wave, then those that spill, and then by
 * lowest occupancy. */
int wf_kernel_compare_trouble (const WfKernel *a, const WfKernel *b);

/* Bit 1 << rule for each problem that any of its launches has. */
guint wf_kernel_get_problems (const WfKernel *self);

static inline gboolean
wf_kernel_keeps_size (const WfKernel *self)
{
  return wf_size_basis_is_kept (self->rows[0]->recommendation.basis);
}

/* The one block size to recommend for all of its launches; 0 if there is none. A kernel that keeps
 * its size, and ran at several, keeps that of its first row. */
int wf_kernel_get_recommended_threads (const WfKernel *self);

/* "Ran 1,200 times in 3 configurations for 12.5 ms."; NULL for one launch without a timing. */
char *wf_kernel_dup_launches (const WfKernel *self);

/* "40x40 blocks of 32x8 threads, 512 bytes dynamic · 82 µs (97.3%)". */
char *wf_kernel_dup_launch (const WfKernel *self, const WfRow *row);

/* "build.log, app and profile.csv", without their folders if they @are_short. */
char *wf_use_dup_sources_text (const WfUse *use, gboolean are_short);

/* Its row that has a tuning, and that tuning; or NULL. */
const WfRow *wf_kernel_find_tuned (const WfKernel *self);
const WfTuning *wf_kernel_get_tuning (const WfKernel *self);
