#pragma once

#include "tune/replay/wf-rig.h"
#include "tune/search/wf-builder.h"
#include "tune/search/wf-candidates.h"

/* The tuning of one captured launch while it is under way, and the ways to try a variant. */
typedef struct
{
  /* Given. */
  WfSpace space;
  const char *folder, *work_folder; /* The capture's, and one for files of our own. */
  WfRig *rig;
  WfProgress *progress;
  gint64 search_end_us; /* After this, there is only time to confirm. */
  WfTuning *tuning;

  /* From the baseline. */
  WfOrder order; /* With the original's code, and what is the same for all variants. */
  guint64 memory_bytes;
  char *checksum; /* Of the original's machine code. */
  WfPtxTraits traits;
  WfBuilder *builder; /* NULL if nothing can be recompiled. */
  WfLeeway leeway;
  gboolean has_footprint;

  double near_miss;         /* The largest by which any variant has failed. */
  guint n_tried, n_planned; /* For the progress bar. */
} WfTrials;

void wf_trials_clear (WfTrials *self);

static inline WfVariant *
wf_trials_get_variant (const WfTrials *self, guint index)
{
  return &g_array_index (self->tuning->variants, WfVariant, index);
}

/* Gives the rig an order of that @kind for @variant, whose code must have been built. An answer
 * that does not pass becomes the variant's result. */
WfAnswer wf_trials_ask (const WfTrials *self, WfOrderKind kind, WfVariant *variant);

/* The same for the original launch, with that @path in the order. It changes no variant. */
WfAnswer wf_trials_ask_original (const WfTrials *self, WfOrderKind kind, const char *path);

/* Checks its output, and fills in its result, registers and occupancy. Returns whether it passed.
 */
gboolean wf_trials_check (WfTrials *self, WfVariant *variant);

/* Whether it touches the same memory as the original, where its block or grid is another. */
gboolean wf_trials_audit (const WfTrials *self, WfVariant *variant);

/* Times @n_variants in turn, @n_rounds times over, and every other round backwards, so that a drift
 * of the clock hits all alike. The times of the nth are from @out_ns[n * n_rounds] on. FALSE if any
 * failed. */
gboolean wf_trials_interleave (const WfTrials *self, WfVariant *const *variants, guint n_variants,
                               guint n_rounds, double *out_ns);

/* As many rounds of @n_launches as take @total_ns, between @least and @most. */
guint wf_trials_count_rounds (const WfTrials *self, guint n_launches, double total_ns, guint least,
                              guint most);

void wf_trials_report (const WfTrials *self);

/* Waits for the code of @recipe, and reports meanwhile. NULL if the search is over first. */
const WfRebuild *wf_trials_await (const WfTrials *self, WfRecipe recipe);

/* Whether the rig has stopped, or the time for searching is up. */
gboolean wf_trials_are_over (const WfTrials *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfTrials, wf_trials_clear)
