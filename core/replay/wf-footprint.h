#pragma once

#include "replay/wf-arena.h"

/* The footprint of the original launch: which bytes it reads, writes and writes twice. An
 * instrumented kernel from wf_ptx_dup_with_footprint() records them. Errors are stored in the
 * backend's `error`. */
typedef struct WfFootprint WfFootprint;

typedef struct
{
  guint64 touched_bytes, poisoned_bytes; /* Of global memory. */
  guint64 moved_bytes;                   /* A byte that is both input and written counts twice. */
  guint64 shared_end; /* The address after the last byte that it writes in shared memory. */
  guint64 sampled_inputs, nonzero_inputs; /* Both count input words of four bytes. */
  gboolean is_complete;   /* It covers every byte that the program's launch changed. */
  gboolean is_repeatable; /* The launch writes nothing that it takes as input. */
} WfFootprintFacts;

/* Takes ownership of the instrumented kernel @recorder, and runs it with the @original launch.
 * Returns NULL on failure. */
WfFootprint *wf_footprint_new (WfArena *arena, WfArenaKernel *recorder,
                               const WfTrialLaunch *original);
void wf_footprint_free (WfFootprint *self);

/* Poisons the arena's starting memory: each byte that the launch writes without reading it first is
 * set to the complement of its result. A variant that skips work then cannot pass thanks to zeros,
 * or to an earlier launch's result. Call it before any audit. */
WfFootprintFacts wf_footprint_poison (WfFootprint *self);

/* Undoes wf_footprint_poison(). */
void wf_footprint_unpoison (WfFootprint *self);

/* Records the footprint of @launch. Returns NULL if it touches the same memory as the original, and
 * otherwise a phrase that says how it differs. */
const char *wf_footprint_audit (WfFootprint *self, const WfTrialLaunch *launch);

/* The `shared_end` of the launch that was audited last. */
guint64 wf_footprint_get_shared_end (const WfFootprint *self);

/* The file that wf_footprint_save() writes. It has a bitmap of the written bytes and then one of
 * the input, each with a bit for every byte of the capture's memory, as wf_capture_locate() counts.
 */
#define WF_FOOTPRINT_FILE "footprint"

/* Writes the original's footprint into @folder. */
gboolean wf_footprint_save (const WfFootprint *self, const char *folder, GError **error);
