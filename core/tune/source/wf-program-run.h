#pragma once

#include "capture/wf-board.h"
#include "toolchain/wf-ptx-traits.h"

/* All the launches of one kernel in a run. */
typedef struct
{
  /* Its function, and its place among the instances of that. It holds in any build of the program,
   * although a constant may be part of its name. */
  char *key;
  const WfLaunch *launch; /* Its configuration with most time. */
  guint n_configurations;
  gint64 n_launches, time_ns;
  guint64 launches_hash; /* Of its blocks, grids and dynamic shared memory. */
  gint64 typical;        /* The number of an early launch that is typical, or WF_UNKNOWN. */
} WfRunKernel;

/* A launch that a run is to capture. */
typedef struct
{
  const char *name;
  gint64 number;

  /* The run sets these. */
  guint request;
  char *folder; /* NULL unless it was captured. */
  char *ptx;    /* NULL if it has none. */
} WfWantedLaunch;

/* One traced run of one build of the program. */
typedef struct
{
  WfLaunchList *launches;
  GArray *kernels; /* Of WfRunKernel. */
  WfFloats floats; /* What its kernels may store. Only the first run finds them. */
  char *ending;    /* As wf_trace_dup_ending() has it, or NULL if it had to be stopped. */
  gboolean is_whole, has_refusals;
  gint64 start_us; /* By the clock that gives files their times. */
  GString *output; /* The start of its stdout. The first run's is shown instead. */

  char *folder; /* What it copied back to the host is recorded here. */
  GArray *wanted;
  WfBoardFolder *board;
} WfProgramRun;

void wf_program_run_free (WfProgramRun *self);

static inline WfRunKernel *
wf_program_run_get_kernel (const WfProgramRun *self, guint index)
{
  return &g_array_index (self->kernels, WfRunKernel, index);
}

/* An empty array for WfWantedLaunches. */
GArray *wf_wanted_launches_new (void);

/* It takes @folder, which it makes, and a reference to @wanted, which may be NULL. */
WfProgramRun *wf_program_run_new (char *folder, GArray *wanted);

/* Takes the results of the finished @trace. Its launches are those of @stats, one to one. */
void wf_program_run_finish (WfProgramRun *self, const WfTrace *trace, const WfLaunchStats *stats);

/* Puts its kernels in the order of the @original's. Returns how its launches differ in number from
 * those, or NULL. */
char *wf_program_run_align (WfProgramRun *self, const WfProgramRun *original);

/* Gives each kernel the shorter of its time here and in the aligned run @other of the same build.
 * Whatever disturbs a run can only make it longer. */
void wf_program_run_merge_times (const WfProgramRun *self, const WfProgramRun *other);

/* The time in @run of the kernels that are set in @reaches, or of all if that is NULL. */
double wf_program_run_sum_ns (const WfProgramRun *run, const gboolean *reaches);

char *wf_run_kernel_dup_name (const WfRunKernel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfProgramRun, wf_program_run_free)
