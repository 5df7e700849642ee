#pragma once

#include "project/patch/wf-source-tuning.h"
#include "tune/source/wf-source-variant.h"

/* Gives @self the times of the @original, with its kernels in the order of that run. */
void wf_source_tuning_set_original (WfSourceTuning *self, const WfProgramRun *original);

/* Adds those of the @variants that were tried, puts the kernels with most time first, and words the
 * answer. @obstacle is why there was no search, or NULL. */
void wf_source_tuning_conclude (WfSourceTuning *self, const GPtrArray *variants,
                                const char *obstacle, gboolean has_finished);
