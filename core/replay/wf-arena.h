#pragma once

#include "kernel/tuning/wf-variant.h"
#include "replay/wf-replay-backend.h"
#include "toolchain/wf-ptx-traits.h"

/* A capture's memory on the GPU. It keeps a backup of the memory that each launch starts from, and
 * digests (hashes) of the memory that a correct launch leaves. Errors are stored in the backend's
 * `error`. */
typedef struct
{
  WfReplayBackend *backend;
  const WfLayout *layout;

  /* Private. */
  guint64 backup; /* The device address of the starting memory, with each extent at its `place`. */
  guint64 *expected;    /* For each piece, its digest after the program's own launch. */
  gboolean *is_written; /* For each piece, whether the kernel writes to it. */
  char *got, *wanted;   /* Host buffers of one piece each, for comparing. */
  WfDeviceRange *eviction;
  guint n_evicted;
} WfArena;

/* A kernel that has been loaded on the GPU. Each has its own copy of the module's variables. */
typedef struct
{
  WfDeviceKernel *kernel;
  guint64 *addresses; /* The address of each extent; 0 for a variable that this module lacks. */
  /* The captured parameters, with pointers to variables changed to this module's copies. */
  char *parameters;
} WfArenaKernel;

/* The parts of a launch that a variant may change. The rest is as it was captured. */
typedef struct
{
  WfShape grid, block;
  int carveout_percent;
  WfCache cache;
  int dynamic_smem;
  WfShape grid_unit; /* See wf_build_get_grid_unit(). Zeros stand for single blocks. */
} WfTrialLaunch;

/* What L2 holds as a timed launch starts. */
typedef enum
{
  WF_L2_RESTORED,      /* What is left after the last launch's writes were undone. */
  WF_L2_OTHERS_READS,  /* Other data, which can just be dropped. */
  WF_L2_OTHERS_WRITES, /* Other data, which has yet to be written back. */
  /* What the last launch left, with nothing restored. The launch must not overwrite its own
   * input. */
  WF_L2_REPEATED,
} WfL2State;

/* The relative differences up to which floats count as close. */
typedef struct
{
  WfFloats floats;
  double everywhere;
  double where_varied; /* For the regions that are set in `varies`. */
  gboolean *varies;    /* For each region, whether the original's own result varies in it. */
  /* If set, `where_varied` applies to every region, and each region that differs is marked in
   * `varies`. */
  gboolean learns;
} WfTolerance;

typedef struct
{
  WfVariantResult result; /* Identical, close or differing. */
  double difference;      /* The largest relative difference, if the result is close. */
  gboolean is_stray;      /* The kernel wrote outside every allocation. */
  /* If the first mismatch is in floats, and small enough to be rounding, its relative size.
   * Otherwise 0. */
  double near_miss;
} WfComparison;

/* The GPU memory that an arena and a footprint take beyond the extents. */
guint64 wf_arena_count_spare_bytes (const WfLayout *layout);

/* The arena borrows @backend and @layout. */
WfArena *wf_arena_new (WfReplayBackend *backend, const WfLayout *layout);
void wf_arena_free (WfArena *self);

WfArenaKernel *wf_arena_load (const WfArena *self, GBytes *image, const char *name, GError **error);
void wf_arena_kernel_free (WfArenaKernel *self);

void wf_arena_restore_all (const WfArena *self, const WfArenaKernel *resident);

/* Restores only the pieces that the original kernel writes. That is enough after a variant that
 * passed its check. */
void wf_arena_restore_written (const WfArena *self, const WfArenaKernel *resident);

/* Makes @bytes the starting contents of @piece, and marks the piece as one that the kernel
 * writes. */
void wf_arena_set_start (WfArena *self, guint piece, const char *bytes);

static inline gboolean
wf_l2_state_is_cold (WfL2State self)
{
  return self == WF_L2_OTHERS_READS || self == WF_L2_OTHERS_WRITES;
}

/* Fills L2 with other data, if that is what @l2_state says. */
void wf_arena_evict (WfArena *self, WfL2State l2_state);

WfDeviceFit wf_arena_fit (const WfArena *self, const WfArenaKernel *resident,
                          const WfTrialLaunch *launch);

/* Runs the launch, and returns its time in nanoseconds, or WF_UNKNOWN if it is refused. */
gint64 wf_arena_run (const WfArena *self, const WfArenaKernel *resident,
                     const WfTrialLaunch *launch);

/* Compares all of the memory with what the program's own launch left. */
WfComparison wf_arena_compare (const WfArena *self, const WfArenaKernel *resident,
                               const WfTolerance *tolerance);
