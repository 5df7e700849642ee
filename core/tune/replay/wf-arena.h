#pragma once

#include "model/wf-variant.h"
#include "toolchain/wf-ptx-traits.h"
#include "tune/replay/wf-machine.h"

/* A capture's memory on a machine: what a launch starts from, and what it should leave. Errors are
 * the machine's. */
typedef struct
{
  WfMachine *machine;
  const WfLayout *layout;

  /* Private. */
  guint64 backup;       /* The start, at the extents' places. */
  guint64 *expected;    /* By piece: its digest after the program's own launch. */
  gboolean *is_written; /* By piece. */
  char *got, *wanted;   /* Room for a piece each. */
  WfMachineRange *eviction;
  guint n_evicted;
} WfArena;

/* A kernel on the machine. Each has its own copy of the module's variables. */
typedef struct
{
  WfMachineKernel *kernel;
  guint64 *addresses; /* By extent; 0 for a variable that this code lacks. */
  char *parameters;   /* The captured ones, with those that point at variables moved. */
} WfResident;

/* What a caller chooses of a launch. The rest is as it was captured. */
typedef struct
{
  WfShape grid, block;
  int carveout_percent;
  WfCache cache;
} WfTrialLaunch;

/* What counts as close. */
typedef struct
{
  WfFloats floats;
  double everywhere;
  double where_varied; /* For the regions that are set in `varies`. */
  gboolean *varies;    /* By region. */
  gboolean learns;     /* Any region may vary by that much, and is set if it does. */
} WfTolerance;

typedef struct
{
  WfVariantResult result; /* Identical, close or differing. */
  double difference;      /* The largest, if it is close. */
  gboolean is_stray;      /* It differs outside every allocation. */
  double near_miss; /* If it differs first in floats, and only as rounding might: by how much. */
} WfComparison;

/* The GPU memory that an arena and a footprint take beyond the extents. */
guint64 wf_arena_count_spare_bytes (const WfLayout *layout);

/* It borrows both. */
WfArena *wf_arena_new (WfMachine *machine, const WfLayout *layout);
void wf_arena_free (WfArena *self);

WfResident *wf_arena_load (const WfArena *self, GBytes *image, const char *name, GError **error);
void wf_resident_free (WfResident *self);

void wf_arena_restore_all (const WfArena *self, const WfResident *resident);

/* Only what the original kernel writes, which is enough after a variant that did as it does. */
void wf_arena_restore_written (const WfArena *self, const WfResident *resident);

/* Makes @bytes the start of a piece that the kernel writes. */
void wf_arena_set_start (WfArena *self, guint piece, const char *bytes);

/* Fills L2 with other data, by writing that or by reading it. */
void wf_arena_evict (WfArena *self, gboolean writes);

WfMachineFit wf_arena_fit (const WfArena *self, const WfResident *resident,
                           const WfTrialLaunch *launch);

/* As the machine's `run`. */
gint64 wf_arena_run (const WfArena *self, const WfResident *resident, const WfTrialLaunch *launch);

/* Compares all of the memory with what the program's own launch left. */
WfComparison wf_arena_compare (const WfArena *self, const WfResident *resident,
                               const WfTolerance *tolerance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfArena, wf_arena_free)
