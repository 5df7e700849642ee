#pragma once

#include "base/wf-progress.h"
#include "hardware/wf-arch.h"
#include "kernel/wf-build.h"

/* The PTX that one cubin of a binary was assembled from, and how to assemble it again. */
typedef struct
{
  char *ptx;
  GStrv options; /* For ptxas. */
  WfCode code;
  GPtrArray *builds; /* Those of the wanted builds (const WfBuild *) that the cubin holds. */
} WfPtxSource;

/* Whether the file at @path is a binary, which may hold PTX. */
gboolean wf_ptx_sources_may_be_in (const char *path);

/* A WfPtxSource for each cubin in the binary at @path that holds one of @builds (const WfBuild *),
 * if the binary has its PTX. Each build is given to one source at most. */
GPtrArray *wf_ptx_sources_find (const char *path, const GPtrArray *builds, WfProgress *progress,
                                GError **error);

/* Takes @ptx. The result has no options and no builds. */
WfPtxSource *wf_ptx_source_new (char *ptx);
void wf_ptx_source_free (WfPtxSource *self);
