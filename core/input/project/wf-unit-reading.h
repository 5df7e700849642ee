#pragma once

#include "input/wf-read-options.h"
#include "kernel/wf-launch-list.h"
#include "project/wf-build-cache.h"
#include "project/wf-host-code.h"
#include "toolchain/wf-compile-pool.h"

/* The work of reading one translation unit, as it is or with edits, and its results. It is
 * reference counted. */
typedef struct WfUnitReading WfUnitReading;

struct WfUnitReading
{
  WfCompileJob job;
  WfTranslationUnit *unit;
  const WfReadOptions *options;
  WfBuildCache *cache;
  WfUnitReading *original; /* If it has edits, the reading without them. */
  GPtrArray *patch;

  /* Once it has run, either `kernels` or `error` is set. */
  WfLaunchList *kernels;
  WfHostCode *host; /* NULL if its launch sites could not be found. */
  GStrv included;
  GStrv own_files; /* As wf_own_files_new() gives them; only the unit's own without `included`. */
  GError *error;
};

WfUnitReading *wf_unit_reading_new (WfTranslationUnit *unit, const WfReadOptions *options,
                                    WfBuildCache *cache);
WfUnitReading *wf_unit_reading_new_edited (WfUnitReading *original, GPtrArray *patch);
WfUnitReading *wf_unit_reading_ref (WfUnitReading *self);
void wf_unit_reading_unref (WfUnitReading *self);

/* Whether its own files or its flags spell one of the @names. This spares most files of a large
 * project the preprocessor. */
gboolean wf_unit_reading_mentions (const WfUnitReading *reading, const char *const *names);
