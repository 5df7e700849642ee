#pragma once

#include "tune/replay/wf-arena.h"

/* The bytes that the original launch touches, as a kernel from wf_ptx_dup_with_footprint() records
 * them. Errors are the machine's. */
typedef struct WfFootprint WfFootprint;

typedef struct
{
  guint64 touched_bytes, poisoned_bytes;  /* Of global memory. */
  guint64 sampled_inputs, nonzero_inputs; /* Words of four bytes. */
  gboolean is_complete;                   /* It has every byte that the program's launch changed. */
  gboolean is_repeatable;                 /* The launch writes nothing that it takes as input. */
  gboolean rewrites;                      /* It stores to some byte twice. */
} WfFootprintFacts;

/* Takes @recorder, and runs it as the @original launch. NULL if that cannot be done. */
WfFootprint *wf_footprint_new (WfArena *arena, WfResident *recorder, const WfTrialLaunch *original);
void wf_footprint_free (WfFootprint *self);

/* Spoils, in the arena's start, each byte that the launch writes without needing what was there. A
 * variant that skips work then cannot be saved by zeros, or by the last launch's answer. It must
 * come before any audit. */
WfFootprintFacts wf_footprint_poison (WfFootprint *self);

/* Undoes that. */
void wf_footprint_cure (WfFootprint *self);

/* NULL if @launch touches the same memory as the original; otherwise how it differs. */
const char *wf_footprint_audit (WfFootprint *self, const WfTrialLaunch *launch);
