#pragma once

#include "base/wf-progress.h"
#include "kernel/tuning/wf-variant.h"

/* Recompiles one kernel under many recipes at once, with the options that its cubin had. */
typedef struct WfBuilder WfBuilder;

typedef struct
{
  char *path;       /* Of the cubin; NULL if it was not built. */
  guint32 checksum; /* Of its backend code. */
  GError *error;
} WfRebuild;

/* It copies @ptx and @name, and leaves the cubins in @folder. */
WfBuilder *wf_builder_new (GBytes *cubin, const char *ptx, const char *name, const char *folder);

/* Stops the compilers that still run. */
void wf_builder_free (WfBuilder *self);

/* Starts compiling with @recipe, unless that was ordered before. A recipe of all zeros compiles the
 * PTX unchanged. */
void wf_builder_queue (WfBuilder *self, WfRecipe recipe);

/* Orders @recipe, waits for it, and lends the result. Returns NULL if @deadline_us comes first, or
 * @progress is cancelled. */
const WfRebuild *wf_builder_wait (WfBuilder *self, WfRecipe recipe, gint64 deadline_us,
                                  const WfProgress *progress);
