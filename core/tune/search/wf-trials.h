#pragma once

#include "replay/wf-replay-client.h"
#include "tune/search/wf-builder.h"
#include "tune/search/wf-scope.h"

/* The tuning of one captured launch while it is under way, and the ways to try a variant. */
typedef struct
{
  /* Set by the caller. */
  WfSearchSpace space;
  const WfScope *scope;
  char *folder, *work_folder; /* The capture's folder, and one for temporary files. */
  WfReplayClient *client;
  WfProgress *progress;
  gint64 search_end_us; /* When the search must end, to leave time for confirming the winner. */
  WfTuning *tuning;
  WfScopedLaunch *launch;
  gint64 carveout_bytes; /* As in its WfCaptureEntry. */
  gboolean is_prepared;  /* wf_baseline_establish() has run. */
  gboolean is_searched;  /* It takes enough of the time for the edit to be chosen by it. */

  /* Set by wf_baseline_establish(). */
  WfReplayRequest request; /* The template for all requests, with the original's code. */
  guint64 memory_bytes;
  char *ptx; /* NULL if the program holds none. */
  WfPtxTraits traits;
  WfBuilder *builder; /* NULL if nothing can be recompiled. */
  WfConstraints constraints;
  WfFootprintFacts footprint;
  gboolean has_footprint; /* It covers all that the launch touches. */

  gboolean has_control;     /* wf_control_check() has run. */
  gboolean is_unsteady;     /* The original's own footprint changes from run to run. */
  guint n_tried, n_planned; /* For the progress bar. */
} WfTrials;

void wf_trials_free (WfTrials *self);

/* Whether it has a baseline, and so its tuning has an original. */
static inline gboolean
wf_trials_have_baseline (const WfTrials *self)
{
  return self->is_prepared && self->launch->is_replayed;
}

/* The time of its launch configuration in the program. */
static inline double
wf_trials_get_weight (const WfTrials *self)
{
  return (double)MAX (self->space.launch->timing.time_ns, 1);
}

static inline WfVariant *
wf_trials_get_variant (const WfTrials *self, guint index)
{
  return &g_array_index (self->tuning->variants, WfVariant, index);
}

/* Gives the client a request of that @kind for @variant, whose code must have been built. A reply
 * that does not pass becomes the variant's result. */
WfReplayReply wf_trials_ask (const WfTrials *self, WfReplayCommand kind, WfVariant *variant);

/* The same for the original launch, with that @path in the request. It changes no variant. */
WfReplayReply wf_trials_ask_original (const WfTrials *self, WfReplayCommand kind, const char *path);

/* The same, with an instrumented copy of its @ptx. */
WfReplayReply wf_trials_ask_instrumented (const WfTrials *self, WfReplayCommand kind,
                                          const char *ptx);

/* Whether the original could run that many times before the search must end. */
gboolean wf_trials_have_time_for (const WfTrials *self, gint64 n_launches);

/* Checks its output, and fills in its result, registers and occupancy. Returns whether it passed.
 */
gboolean wf_trials_check (WfTrials *self, WfVariant *variant);

/* Whether @variant touches the same memory as the original. It passes unchecked if its block and
 * grid are the original's, or there is no footprint. */
gboolean wf_trials_audit (WfTrials *self, WfVariant *variant);

/* Times @n_variants in turn, @n_rounds times over. Every other round runs backwards, so that a
 * drift of the GPU's clock affects all alike. @out_ns gets the @n_rounds times of each variant in
 * turn. Returns FALSE if any launch failed. */
gboolean wf_trials_interleave (const WfTrials *self, WfVariant *const *variants, guint n_variants,
                               guint n_rounds, double *out_ns);

/* The same, and sets the median time of each. */
gboolean wf_trials_time (const WfTrials *self, WfVariant *const *variants, guint n_variants,
                         guint n_rounds);

/* The number of rounds of @n_launches that fit in @total_ns, clamped between @least and @most. */
guint wf_trials_count_rounds (const WfTrials *self, guint n_launches, double total_ns, guint least,
                              guint most);

void wf_trials_report (const WfTrials *self);

/* Waits for the code of @variant, and reports progress meanwhile. Returns NULL if the search is
 * over first. */
const WfRebuild *wf_trials_await (const WfTrials *self, const WfVariant *variant);

/* Whether the client has stopped, or the time for searching is up. */
gboolean wf_trials_are_over (const WfTrials *self);

/* Notes that another @launch stands in the way of an edit. */
void wf_trials_note_obstacle (const WfTrials *self, WfReasonId id, const WfLaunch *launch);
