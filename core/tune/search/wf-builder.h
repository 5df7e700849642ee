#pragma once

#include "base/wf-progress.h"
#include "kernel/tuning/wf-variant.h"

/* Builds the variants of one kernel from its PTX, with the options that its cubin had. */
typedef struct WfBuilder WfBuilder;

typedef struct
{
  char *path;       /* Of the cubin; NULL if it was not built. */
  guint32 checksum; /* Of its machine code. */
  GError *error;
} WfRebuild;

/* It borrows @name and @folder, and leaves the cubins in that folder. */
WfBuilder *wf_builder_new (GBytes *cubin, const char *ptx, const char *name, const char *folder,
                           WfProgress *progress);

/* Stops the compilers that still run. */
void wf_builder_free (WfBuilder *self);

/* Starts building @variant, unless that was done before. The original's PTX compiles unchanged. */
void wf_builder_queue (WfBuilder *self, const WfVariant *variant);

/* Queues @variant, waits for it, and lends the result. Returns NULL if @deadline_us comes first, or
 * the progress is cancelled. */
const WfRebuild *wf_builder_wait (WfBuilder *self, const WfVariant *variant, gint64 deadline_us);
