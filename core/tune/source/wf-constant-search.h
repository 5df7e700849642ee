#pragma once

#include "project/patch/wf-tunables.h"
#include "tune/source/wf-variant-trials.h"

#define WF_MAX_CONSTANT_VARIANTS 48

/* A value for each tunable, as an index. */
typedef struct
{
  guint values[WF_MAX_TUNABLES];
} WfSearchPoint;

typedef struct
{
  WfVariantTrials *trials;
  const GArray *tunables;
  const GPtrArray *kernels; /* The original's WfLaunches that the tunables' sets refer to. */
  GPtrArray *variants;      /* It gets all that are tried, and must free them. */

  /* The best so far, which starts as the original. */
  WfSourceVariant *best;
  WfSearchPoint point;
  /* For each tunable that has changed, a flag for each kernel of a run that this reached. */
  gboolean *reaches[WF_MAX_TUNABLES];
} WfConstantSearch;

/* Climbs from the original: it changes one constant at a time, combines and extends what gains, and
 * then changes those of one kernel together. */
void wf_constant_search_run (WfConstantSearch *search);
void wf_constant_search_clear (WfConstantSearch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfConstantSearch, wf_constant_search_clear)
