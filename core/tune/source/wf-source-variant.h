#pragma once

#include "tune/source/wf-program-run.h"

/* The project with some edits, and what came of building and running it. */
typedef struct
{
  char *change; /* How it differs from the variant that it is judged against. */
  GPtrArray *edits;
  /* WfExpectedBlocks that follow from its constants, by which it may be ruled out unrun. */
  GArray *expected;

  gboolean is_tried;
  WfVariantResult result;
  char *detail;
  gboolean sets_problem; /* It copies back other amounts, or launches other numbers of kernels. */

  /* If its run could be compared, these are set. `reaches` has a flag for each of the run's
   * kernels, and the other two are for those together. */
  WfProgramRun *run;
  gboolean *reaches;
  double speedup, saved_ns;
} WfSourceVariant;

typedef struct
{
  const WfLaunch *launch; /* Of the original. */
  gint64 threads;
} WfExpectedBlock;

#define WF_TOLERANCE_HINT ", which a tolerance would accept"

/* It takes @change, and has no edits yet. */
WfSourceVariant *wf_source_variant_new (char *change);
void wf_source_variant_free (WfSourceVariant *self);

/* Gives it a @result that does not pass, and returns FALSE. */
gboolean wf_source_variant_fail (WfSourceVariant *self, WfVariantResult result, const char *format,
                                 ...) G_GNUC_PRINTF (3, 4);

static inline gboolean
wf_source_variant_passes (const WfSourceVariant *self)
{
  return self->is_tried && wf_variant_result_passes (self->result);
}

/* Finds the kernels that it reaches, and their gain over @base. */
void wf_source_variant_judge (WfSourceVariant *self, const WfSourceVariant *base);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfSourceVariant, wf_source_variant_free)
