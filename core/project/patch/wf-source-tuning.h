#pragma once

#include "base/wf-json.h"
#include "base/wf-statistics.h"
#include "kernel/tuning/wf-tuning.h"
#include "project/patch/wf-source-patch.h"

/* The time of one kernel, or of all, in a run of the program. It is the median over the runs. */
typedef struct
{
  const char *name;
  gint64 original_ns, patched_ns; /* The second is WF_UNKNOWN if there is no patch. */
  WfRatio speedup;                /* Measured in interleaved pairs of runs; NAN without them. */
  gboolean is_changed;            /* The patch reaches it. */
  const char *note;               /* What its replay found, if it is not changed; or NULL. */
} WfMeasuredGain;

typedef struct
{
  const char *name, *place, *value;
} WfVariedConstant;

/* One edited copy of the project, and what came of it. */
typedef struct
{
  const char *change; /* "TILE 16 → 32, ROWS 4 → 8". */
  WfVariantResult result;
  const char *detail; /* Why it did not pass, or NULL. */
  double
      speedup; /* Of the kernels that it reaches, from one run or two; NAN if it was not timed. */
} WfBuiltVariant;

/* The result of tuning a project by building it. */
typedef struct
{
  WfTuningOutcome outcome;
  WfSourcePatch *patch; /* Its summary gives the gain, or says why there is none. */
  WfMeasuredGain program;
  GArray *kernels;   /* Of WfMeasuredGain, with most time first. */
  GArray *constants; /* Of WfVariedConstant. */
  GArray *variants;  /* Of WfBuiltVariant, in the order in which they were tried. */
  int n_builds, n_runs;
  int n_pairs; /* Of the runs that the gains come from; 0 if there is no patch. */
  double seconds;
  gboolean was_cut_short; /* The budget ended the search. */

  GStringChunk *texts; /* Private. */
} WfSourceTuning;

/* It is not tuned, and its patch has this @summary, which it takes. */
WfSourceTuning *wf_source_tuning_new (char *summary);
void wf_source_tuning_free (WfSourceTuning *self);

/* Its own copy of @text as one line; NULL for NULL. */
const char *wf_source_tuning_keep (const WfSourceTuning *self, const char *text);

json_t *wf_source_tuning_to_json (const WfSourceTuning *self);

/* NULL if @object is not what wf_source_tuning_to_json() gives. */
WfSourceTuning *wf_source_tuning_new_from_json (const json_t *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSourceTuning, wf_source_tuning_free)
